<?php

namespace Practice;

use Bitrix\Main\Config\Option;
use Bitrix\Main\Context;
use Bitrix\Main\Page\Asset;
use Bitrix\Main\Text\Encoding;
use Bitrix\Main\Web\Cookie;

/** The methods of $APPLICATION outside the page lifecycle: URLs, head assets, properties and rights. */
trait ApplicationExtras
{
    /** @var array<string, mixed> */
    private array $pageProperties = [];

    public static function IsHTTPS(): bool
    {
        return Context::getCurrent()->getRequest()->isHttps();
    }

    public function GetCurDir(): string
    {
        return Context::getCurrent()->getRequest()->getRequestedPageDirectory();
    }

    /** Returns the page's URL with `$strParam` added, and without the parameters in `$arParamKill`. */
    public function GetCurPageParam(string $strParam = '', array $arParamKill = []): string
    {
        $remainingQuery = http_build_query(array_diff_key($_GET, array_flip($arParamKill)));
        $query = implode('&', array_filter([$strParam, $remainingQuery]));
        return $this->GetCurPage() . ($query === '' ? '' : "?$query");
    }

    public function SetAdditionalCSS(mixed $path): void
    {
        Asset::getInstance()->addCss($path);
    }

    public function AddHeadScript(mixed $src): void
    {
        Asset::getInstance()->addJs($src);
    }

    public function AddHeadString(mixed $str, mixed ...$locationArguments): void
    {
        Asset::getInstance()->addString($str, ...$locationArguments);
    }

    public function SetPageProperty(string $name, mixed $value): void
    {
        $this->pageProperties[strtoupper($name)] = $value;
    }

    public function GetPageProperty(string $name, mixed $default = false): mixed
    {
        return $this->pageProperties[strtoupper($name)] ?? $default;
    }

    /** Directory properties are not implemented, so this returns the page property. */
    public function GetProperty(string $name, mixed $default = false): mixed
    {
        return $this->GetPageProperty($name, $default);
    }

    public function ConvertCharset(mixed $string, string $from, string $to): mixed
    {
        return Encoding::convertEncoding($string, $from, $to);
    }

    public function ConvertCharsetArray(mixed $data, string $from, string $to): mixed
    {
        return Encoding::convertEncoding($data, $from, $to);
    }

    public function GetFileContent(string $path): string|false
    {
        return is_file($path) ? file_get_contents($path) : false;
    }

    public function AuthForm(mixed $message): never
    {
        ShowMessage($message);
        die('<form name="form_auth"></form>');
    }

    /** The highest letter among the groups, else the module's default. An administrator has W. */
    public static function GetGroupRight(mixed $moduleId, mixed $groups = false, mixed $useDefault = 'Y'): ?string
    {
        $groups = is_array($groups) ? $groups : $GLOBALS['USER']?->GetUserGroupArray() ?? [2];
        $rights = array_column(
            Rows::selectRows('b_module_group', ['MODULE_ID' => $moduleId])->fetchAll(),
            null,
            'GROUP_ID',
        );
        $letters = array_column(array_intersect_key($rights, array_flip($groups)), 'G_ACCESS');
        $useDefault === 'Y' && $letters[] = Option::get((string) $moduleId, 'GROUP_DEFAULT_RIGHT', 'D');
        return in_array(1, $groups) ? 'W' : ($letters ? max($letters) : null);
    }

    public static function GetUserRight(mixed ...$arguments): ?string
    {
        return self::GetGroupRight(...$arguments);
    }

    public static function SetGroupRight(string $moduleId, mixed $groupId, string $right, mixed $site = false): void
    {
        $site && Gaps::stop('the right of a group on one site');
        self::DelGroupRight($moduleId, [$groupId]);
        Rows::insertRow('b_module_group', ['MODULE_ID' => $moduleId, 'GROUP_ID' => $groupId, 'G_ACCESS' => $right]);
    }

    public static function DelGroupRight(string $moduleId = '', array $groups = []): void
    {
        foreach ($groups ?: [null] as $group) {
            Rows::deleteRows('b_module_group', array_filter(['MODULE_ID' => $moduleId, 'GROUP_ID' => $group]));
        }
    }

    public function SaveFileContent(string $path, mixed $content): bool
    {
        return RewriteFile($path, (string) $content);
    }

    public function get_cookie(string $name): string
    {
        return (string) Context::getCurrent()->getRequest()->getCookie($name);
    }

    public function set_cookie(string $name, mixed $value, mixed $time = false): void
    {
        Context::getCurrent()->getResponse()->addCookie(new Cookie($name, $value, $time ?: null));
    }
}
