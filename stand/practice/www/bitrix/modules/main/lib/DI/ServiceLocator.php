<?php

namespace Bitrix\Main\DI;

use Bitrix\Main\Config\Configuration;
use Practice\Gaps;
use Practice\Partial;
use Psr\Container\ContainerInterface;

final class ServiceLocator implements ContainerInterface
{
    use Partial;

    private static ?self $instance = null;
    /** @var array<string, array> */
    private array $definitions = [];
    /** @var array<string, mixed> */
    private array $services = [];

    public static function getInstance(): self
    {
        if (self::$instance === null) {
            self::$instance = new self();
            self::$instance->registerByModuleSettings('');
        }
        return self::$instance;
    }

    /** The portal's settings are registered first, so they take precedence over a module's. */
    public function registerByModuleSettings(string $moduleName): void
    {
        $this->definitions += Configuration::getInstance($moduleName ?: null)->get('services') ?? [];
    }

    public function addInstance(string $code, mixed $service): void
    {
        $this->services[$code] = $service;
    }

    public function addInstanceLazy(string $code, mixed $configuration): void
    {
        $this->definitions[$code] = $configuration;
    }

    public function has(string $id): bool
    {
        return isset($this->services[$id]) || isset($this->definitions[$id]);
    }

    public function get(string $id): mixed
    {
        return $this->services[$id] ??= $this->createService($this->definitions[$id] ?? ['className' => $id]);
    }

    private function createService(array $definition): mixed
    {
        if (isset($definition['constructor'])) {
            return $definition['constructor']();
        }
        $class = $definition['className'];
        if (!class_exists($class)) {
            // The kernel's services are named after its modules, as in main.validation.service.
            preg_match('/^(main|iblock|highloadblock)\./', $class) && Gaps::note('the service {name}', name: $class);
            throw new ServiceNotFoundException("Could not find service by code $class.");
        }
        $arguments = $definition['constructorParams'] ?? $this->resolveDependencies($class);
        return new $class(...array_values($arguments instanceof \Closure ? $arguments() : $arguments));
    }

    /** @return list<mixed> */
    private function resolveDependencies(string $class): array
    {
        $argument = fn (\ReflectionParameter $parameter): mixed => $parameter->isDefaultValueAvailable()
            ? $parameter->getDefaultValue()
            : $this->get(ltrim((string) $parameter->getType(), '?'));
        return array_map($argument, (new \ReflectionClass($class))->getConstructor()?->getParameters() ?? []);
    }
}
