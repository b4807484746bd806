<?php

declare(strict_types=1);

namespace Acme\Lib\Config;

use Bitrix\Main\Config\Option;

/** Настройки модуля с типами. Значения по умолчанию ядро берёт из default_option.php. */
final class Settings
{
    public function __construct(private readonly string $moduleId)
    {
    }

    public function getString(string $name): string
    {
        return (string) Option::get($this->moduleId, $name);
    }

    public function getInt(string $name): int
    {
        return (int) $this->getString($name);
    }

    public function isOn(string $name): bool
    {
        return $this->getString($name) === 'Y';
    }

    public function save(string $name, string|int|bool $value): void
    {
        Option::set($this->moduleId, $name, is_bool($value) ? ($value ? 'Y' : 'N') : (string) $value);
    }
}
