<?php

declare(strict_types=1);

namespace Acme\Lib\Agent;

abstract class BaseAgent
{
    abstract protected function execute(): void;

    /** Пустой ответ ядро понимает как «удалить агента», поэтому строка вызова возвращается всегда. */
    final public static function run(): string
    {
        Lock::guard(static::class, static fn () => (new static())->execute());

        return '\\' . static::class . '::run();';
    }
}
