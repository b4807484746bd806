<?php

namespace Bitrix\Main\Config;

use Bitrix\Main\Loader;
use Practice\Gaps;
use Practice\Partial;

/** The sections of .settings.php: the portal's, or a module's. */
final class Configuration
{
    use Partial;

    public const CONFIGURATION_FILE_PATH = '/bitrix/.settings.php';

    /** @var array<string, self> */
    private static array $instances = [];
    /** @var array<string, array{value?: mixed, readonly?: bool}> */
    private array $sections;
    /** .settings_extra.php overrides the other file, and is never written. */
    private readonly array $extra;

    private function __construct(private readonly ?string $moduleId)
    {
        $this->sections = self::readSettingsFile($moduleId ? "modules/$moduleId/.settings.php" : '.settings.php');
        $this->extra = $moduleId ? [] : self::readSettingsFile('.settings_extra.php');
    }

    public static function getInstance(?string $moduleId = null): self
    {
        return self::$instances[(string) $moduleId] ??= new self($moduleId);
    }

    public static function getValue(string $name): mixed
    {
        return self::getInstance()->get($name);
    }

    public static function setValue(string $name, mixed $value): void
    {
        self::getInstance()->add($name, $value);
        self::getInstance()->saveConfiguration();
    }

    public function get(string $name): mixed
    {
        return ($this->extra[$name] ?? $this->sections[$name] ?? [])['value'] ?? null;
    }

    public function add(string $name, mixed $value): void
    {
        $this->updateSection($name, ['value' => $value, 'readonly' => false]);
    }

    public function addReadonly(string $name, mixed $value): void
    {
        $this->updateSection($name, ['value' => $value, 'readonly' => true]);
    }

    public function delete(string $name): void
    {
        $this->updateSection($name, null);
    }

    public function saveConfiguration(): void
    {
        $this->moduleId && Gaps::stop("saving a module's .settings.php");
        $text = var_export(array_filter($this->sections), true);
        file_put_contents(Loader::getLocal('.settings.php'), "<?php\n\nreturn $text;\n");
    }

    /** A read-only section is left unchanged. */
    private function updateSection(string $name, ?array $section): void
    {
        ($this->sections[$name]['readonly'] ?? false) || $this->sections[$name] = $section;
    }

    private static function readSettingsFile(string $path): array
    {
        $file = Loader::getLocal($path);
        $sections = $file ? include $file : [];
        return is_array($sections) ? $sections : [];
    }
}
