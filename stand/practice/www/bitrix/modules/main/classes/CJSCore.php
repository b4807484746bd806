<?php

use Bitrix\Main\Loader;
use Bitrix\Main\Page\Asset;
use Practice\Gaps;
use Practice\Partial;

/** A module's extensions add their files to the page. The kernel's own, such as jquery, have no files here. */
class CJSCore
{
    use Partial;

    /** @var array<string, array> */
    private static array $registered = [];
    /** @var array<string, true> */
    private static array $loaded = [];

    public static function RegisterExt(string $name, array $arPaths): void
    {
        self::$registered[$name] = $arPaths;
    }

    public static function IsExtRegistered(string $ext): bool
    {
        return isset(self::$registered[$ext]) || self::loadExtensionConfig($ext)
            || Gaps::stop("the list of the kernel's JS extensions, to find {name}", name: $ext);
    }

    public static function getExtInfo(string $ext): ?array
    {
        return self::IsExtRegistered($ext) ? self::$registered[$ext] ?? self::loadExtensionConfig($ext) : null;
    }

    public static function Init(mixed $arExt = [], mixed $bReturn = false): bool
    {
        $bReturn && Gaps::stop('the second argument of CJSCore::Init');
        foreach (array_diff((array) $arExt, array_keys(self::$loaded)) as $name) {
            self::$loaded[$name] = true;
            $config = self::$registered[$name] ?? self::loadExtensionConfig((string) $name) ?? [];
            self::Init($config['rel'] ?? []);
            array_map(Asset::getInstance()->addCss(...), (array) ($config['css'] ?? []));
            array_map(Asset::getInstance()->addJs(...), (array) ($config['js'] ?? []));
        }
        return true;
    }

    /** The extension acme.cart is js/acme/cart/config.php, whose paths may be relative to that directory. */
    private static function loadExtensionConfig(string $name): ?array
    {
        $file = getLocalPath('js/' . strtr($name, '.', '/') . '/config.php');
        $config = $file ? include Loader::getDocumentRoot() . $file : null;
        $resolvePath = static fn (string $path): string =>
            preg_match('~^(/|https?:)~', $path) ? $path : dirname($file) . '/' . preg_replace('~^\./~', '', $path);
        foreach (is_array($config) ? ['js', 'css'] : [] as $kind) {
            $config[$kind] = array_map($resolvePath, (array) ($config[$kind] ?? []));
        }
        return is_array($config) ? $config : null;
    }
}
