<?php

namespace Bitrix\Main\Page;

use Practice\Partial;

/** The assets that a page has added to its head. Files are neither merged nor minified. */
class Asset
{
    use Partial;

    private const LOCATIONS = ['BEFORE_CSS', 'css', 'AFTER_CSS', 'AFTER_JS_KERNEL', 'js', 'AFTER_JS', 'BODY_END'];

    private static ?self $instance = null;
    /** @var array<string, array<string, true>> HTML tags by location */
    private array $tags = [];

    public static function getInstance(): self
    {
        return self::$instance ??= new self();
    }

    public function addCss(mixed $path, mixed $additional = false): bool
    {
        return $path
            && $this->addString('<link href="' . htmlspecialcharsbx($path) . '" rel="stylesheet">', true, 'css');
    }

    public function addJs(mixed $path, mixed $additional = false): bool
    {
        return $path && $this->addString('<script src="' . htmlspecialcharsbx($path) . '"></script>', true, 'js');
    }

    public function addString(mixed $str, mixed $unique = false, mixed $location = AssetLocation::AFTER_JS_KERNEL): bool
    {
        $targetLocation = in_array($location, self::LOCATIONS, true) ? $location : AssetLocation::AFTER_JS_KERNEL;
        return $str && $this->tags[$targetLocation][$str] = true;
    }

    public function render(): string
    {
        $tagsOf = fn (string $targetLocation): array => array_keys($this->tags[$targetLocation] ?? []);
        return implode("\n", array_merge(...array_map($tagsOf, self::LOCATIONS)));
    }
}
