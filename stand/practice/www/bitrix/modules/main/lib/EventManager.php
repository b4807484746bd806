<?php

namespace Bitrix\Main;

use Practice\Partial;
use Practice\Rows;

class EventManager
{
    use Partial;

    private const TABLE = 'b_module_to_module';
    /** A handler of version 1 takes the event's parameters, one of version 2 the event itself. */
    private const COMPATIBLE = 1;
    private const CURRENT = 2;

    private static ?self $instance = null;
    private array $added = [];

    public static function getInstance(): self
    {
        return self::$instance ??= new self();
    }

    public function registerEventHandler(
        string $fromModuleId,
        string $eventType,
        string $toModuleId,
        ?string $toClass = '',
        ?string $toMethod = '',
        mixed $sort = 100,
        ?string $toPath = '',
        mixed $toMethodArg = [],
        int $version = self::CURRENT,
    ): void {
        $row = self::createHandlerKey(
            $fromModuleId,
            $eventType,
            $toModuleId,
            $toClass,
            $toMethod,
            $toPath,
            $toMethodArg,
        );
        $row += ['VERSION' => $version];
        Rows::insertRow(
            self::TABLE,
            $row + ['UNIQUE_ID' => md5(serialize($row)), 'SORT' => (int) $sort],
            'INSERT IGNORE',
        );
        Application::getInstance()->getManagedCache()->clean(self::TABLE);
    }

    public function registerEventHandlerCompatible(mixed ...$arguments): void
    {
        $this->registerEventHandler(...$arguments, version: self::COMPATIBLE);
    }

    /** Everything must match: an omitted class matches only an empty one. */
    public function unRegisterEventHandler(
        string $fromModuleId,
        string $eventType,
        string $toModuleId,
        ?string $toClass = '',
        ?string $toMethod = '',
        ?string $toPath = '',
        mixed $toMethodArg = [],
    ): void {
        $row = self::createHandlerKey(
            $fromModuleId,
            $eventType,
            $toModuleId,
            $toClass,
            $toMethod,
            $toPath,
            $toMethodArg,
        );
        Rows::deleteRows(self::TABLE, $row);
        Application::getInstance()->getManagedCache()->clean(self::TABLE);
    }

    public function addEventHandler(
        string $fromModuleId,
        string $eventType,
        mixed $callback,
        mixed $includeFile = false,
        mixed $sort = 100,
        int $version = self::CURRENT,
    ): int {
        $source = ['FROM_MODULE_ID' => $fromModuleId, 'MESSAGE_ID' => $eventType, 'FULL_PATH' => $includeFile];
        $this->added[] = $source + ['CALLBACK' => $callback, 'SORT' => $sort, 'VERSION' => $version];
        return array_key_last($this->added);
    }

    public function addEventHandlerCompatible(mixed ...$arguments): int
    {
        return $this->addEventHandler(...$arguments, version: self::COMPATIBLE);
    }

    public function removeEventHandler(string $fromModuleId, string $eventType, mixed $key): bool
    {
        $existed = isset($this->added[$key]);
        unset($this->added[$key]);
        return $existed;
    }

    public function clearLoadedHandlers(): void
    {
        Application::getInstance()->getManagedCache()->clean(self::TABLE);
    }

    /** Handlers of a module that is not registered stay in the table, unused. */
    public function findEventHandlers(string $eventModuleId, string $eventType): array
    {
        $read = static fn (): array => Rows::selectRows(self::TABLE, order: ['ID' => 'ASC'])->fetchAll();
        $modules = ModuleManager::getInstalledModules();
        $found = array_filter(
            [...Application::getInstance()->getManagedCache()->getOrCompute(self::TABLE, $read), ...$this->added],
            static fn (array $handler): bool => isset($modules[$handler['TO_MODULE_ID'] ?? 'main'])
                && strcasecmp("$handler[FROM_MODULE_ID] $handler[MESSAGE_ID]", "$eventModuleId $eventType") === 0,
        );
        usort($found, static fn (array $a, array $b): int => $a['SORT'] <=> $b['SORT']);
        return $found;
    }

    public function send(Event $event): void
    {
        foreach ($this->findEventHandlers($event->getModuleId(), $event->getEventType()) as $handler) {
            $arguments = (int) $handler['VERSION'] === self::CURRENT ? [$event] : array_values($event->getParameters());
            $result = ExecuteModuleEventEx($handler, $arguments);
            if ($result !== null) {
                $isResult = $result instanceof EventResult;
                $event->addResult($isResult ? $result : new EventResult(EventResult::UNDEFINED, $result));
            }
        }
    }

    private static function createHandlerKey(mixed ...$values): array
    {
        $values[6] = is_array($values[6]) && $values[6] !== [] ? serialize($values[6]) : '';
        $names = ['FROM_MODULE_ID', 'MESSAGE_ID', 'TO_MODULE_ID', 'TO_CLASS', 'TO_METHOD', 'TO_PATH', 'TO_METHOD_ARG'];
        return array_combine($names, array_map('strval', $values));
    }
}
