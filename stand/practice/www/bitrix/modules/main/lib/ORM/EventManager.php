<?php

namespace Bitrix\Main\ORM;

use Bitrix\Main\EventManager as AllEvents;
use Practice\Partial;

/** Subscribes to a table's events by its class. */
class EventManager
{
    use Partial;

    public static function getInstance(): self
    {
        return new self();
    }

    public function addEventHandler(mixed $entity, string $eventType, mixed ...$handler): int
    {
        return AllEvents::getInstance()->addEventHandler(...self::resolveEventSource($entity, $eventType), ...$handler);
    }

    public function registerEventHandler(mixed $entity, string $eventType, mixed ...$handler): void
    {
        AllEvents::getInstance()->registerEventHandler(...self::resolveEventSource($entity, $eventType), ...$handler);
    }

    public function unRegisterEventHandler(mixed $entity, string $eventType, mixed ...$handler): void
    {
        AllEvents::getInstance()->unRegisterEventHandler(...self::resolveEventSource($entity, $eventType), ...$handler);
    }

    /** @return array{string, string} the module and the event */
    private static function resolveEventSource(Entity|string $entity, string $eventType): array
    {
        $entity = is_string($entity) ? Entity::getInstance($entity) : $entity;
        return [$entity->getModule(), "{$entity->getNamespace()}{$entity->getName()}::$eventType"];
    }
}
