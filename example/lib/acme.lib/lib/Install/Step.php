<?php

declare(strict_types=1);

namespace Acme\Lib\Install;

/** Одно изменение портала вместе с его отменой. */
interface Step
{
    /** Повторный вызов не создаёт дублей: обновление модуля вызывает его ещё раз. */
    public function apply(string $moduleId): void;

    public function revert(string $moduleId): void;
}
