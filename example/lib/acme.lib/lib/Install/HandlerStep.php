<?php

declare(strict_types=1);

namespace Acme\Lib\Install;

use Bitrix\Main\EventManager;

final class HandlerStep implements Step
{
    public function __construct(
        private readonly string $fromModule,
        private readonly string $event,
        private readonly string $class,
        private readonly string $method,
    ) {
    }

    public function apply(string $moduleId): void
    {
        EventManager::getInstance()
            ->registerEventHandlerCompatible($this->fromModule, $this->event, $moduleId, $this->class, $this->method);
    }

    public function revert(string $moduleId): void
    {
        EventManager::getInstance()
            ->unRegisterEventHandler($this->fromModule, $this->event, $moduleId, $this->class, $this->method);
    }
}
