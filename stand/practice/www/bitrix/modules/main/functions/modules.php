<?php

use Bitrix\Main\EventManager;
use Bitrix\Main\Loader;
use Bitrix\Main\ModuleManager;

function RegisterModule(string $id): void
{
    ModuleManager::registerModule($id);
}

function UnRegisterModule(string $id): void
{
    ModuleManager::unRegisterModule($id);
}

function IsModuleInstalled(string $id): bool
{
    return ModuleManager::isModuleInstalled($id);
}

function CheckVersion(string $version, string $least): bool
{
    return version_compare($version, $least, '>=');
}

function RegisterModuleDependences(mixed ...$arguments): void
{
    EventManager::getInstance()->registerEventHandlerCompatible(...$arguments);
}

function UnRegisterModuleDependences(mixed ...$arguments): void
{
    EventManager::getInstance()->unRegisterEventHandler(...$arguments);
}

function AddEventHandler(string $module, string $event, mixed $callback, mixed $sort = 100, mixed $file = false): int
{
    return EventManager::getInstance()->addEventHandlerCompatible($module, $event, $callback, $file, $sort);
}

function GetModuleEvents(string $module, string $event, mixed $asArray = false): array|CDBResult
{
    $handlers = EventManager::getInstance()->findEventHandlers($module, $event);
    return $asArray ? $handlers : new CDBResult(new Bitrix\Main\DB\Result($handlers));
}

function ExecuteModuleEventEx(array $handler, array $arguments = []): mixed
{
    if (!Loader::includeModule($handler['TO_MODULE_ID'] ?? 'main')) {
        return null;
    }
    $file = empty($handler['TO_PATH']) ? $handler['FULL_PATH'] ?? false : Loader::getLocal($handler['TO_PATH']);
    $file && include_once $file;
    $method = empty($handler['TO_CLASS']) ? $handler['TO_METHOD'] ?? '' : [$handler['TO_CLASS'], $handler['TO_METHOD']];
    $callback = $handler['CALLBACK'] ?? $method;
    $leading = empty($handler['TO_METHOD_ARG']) ? [] : unserialize($handler['TO_METHOD_ARG']);
    return $callback ? call_user_func_array($callback, array_merge($leading, $arguments)) : null;
}
