<?php

namespace Bitrix\Main\ORM;

use Bitrix\Main\Application;
use Bitrix\Main\ArgumentException;
use Bitrix\Main\DB\Connection;
use Bitrix\Main\ORM\Data\DataManager;
use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\ORM\Fields\ScalarField;
use Bitrix\Main\ORM\Objectify\EntityObject;
use Practice\Gaps;
use Practice\Orm\FieldFactory;
use Practice\Orm\KernelTable;
use Practice\Partial;
use Practice\UserFields\UserFieldTypes;

class Entity
{
    use Partial;

    /** @var array<string, self> */
    private static array $instances = [];
    /** @var array<string, Field> by name in capitals */
    private array $fields = [];

    public function createObject(mixed $setDefaultValues = true): EntityObject
    {
        return $this->class::createObject($setDefaultValues);
    }

    public function wakeUpObject(mixed $row): EntityObject
    {
        return $this->class::wakeUpObject($row);
    }

    /** @param class-string<DataManager> $class */
    private function __construct(private readonly string $class)
    {
    }

    /** The name may leave out `Table`. */
    public static function getInstance(string $entityName): self
    {
        $class = self::resolveDataClass($entityName);
        if (!isset(self::$instances[strtolower($class)])) {
            $entity = new self((new \ReflectionClass($class))->name);
            foreach ($class::getMap() as $name => $field) {
                $entity->addField($field, $name);
            }
            array_map(
                $entity->addField(...),
                $class::getUfId() ? UserFieldTypes::createEntityFields($class::getUfId()) : [],
            );
            self::$instances[strtolower($class)] = $entity;
            $class::postInitialize($entity);
        }
        return self::$instances[strtolower($class)];
    }

    public static function destroy(self|string $entity): void
    {
        unset(self::$instances[strtolower(is_string($entity) ? self::resolveDataClass($entity) : $entity->class)]);
    }

    public function addField(array|Field $fieldInfo, int|string|null $fieldName = null): Field
    {
        $field = FieldFactory::fromMapEntry($fieldName, $fieldInfo);
        $field->setEntity($this);
        return $this->fields[strtoupper($field->getName())] ??= $field;
    }

    public function hasField(string $name): bool
    {
        return isset($this->fields[strtoupper($name)]);
    }

    public function getField(string $name): Field
    {
        if (!$this->hasField($name) && $this->mayExistOnRealPortal($name)) {
            Gaps::stop('the field {name} of {entity}', name: $name, entity: $this->class);
        }
        return $this->fields[strtoupper($name)]
            ?? throw new ArgumentException("{$this->getName()} Entity has no `$name` field.");
    }

    /** @return array<string, Field> */
    public function getFields(): array
    {
        return array_combine(
            array_map(static fn (Field $item): string => $item->getName(), $this->fields),
            $this->fields,
        );
    }

    /** @return array<string, ScalarField> those with a column in the entity's own table */
    public function getScalarFields(): array
    {
        $isTableColumn = static fn (Field $field): bool =>
            $field instanceof ScalarField && !UserFieldTypes::isInValueTable($field);
        return array_filter($this->getFields(), $isTableColumn);
    }

    /** @return list<string> */
    public function getPrimaryArray(): array
    {
        return array_keys(array_filter($this->getScalarFields(), static fn (Field $item): bool => $item->isPrimary()));
    }

    public function getPrimary(): string|array
    {
        $names = $this->getPrimaryArray();
        return count($names) === 1 ? $names[0] : $names;
    }

    public function getAutoIncrement(): ?string
    {
        return key(array_filter($this->getScalarFields(), static fn (Field $item): bool => $item->isAutocomplete()));
    }

    /** @return class-string<DataManager> */
    public function getDataClass(): string
    {
        return "\\$this->class";
    }

    public function getName(): string
    {
        return preg_replace('/^.*\\\\|Table$/i', '', $this->class);
    }

    public function getNamespace(): string
    {
        return preg_replace('/\w+$/', '', $this->getDataClass());
    }

    public function getModule(): string
    {
        $parts = array_slice(explode('\\', strtolower($this->class)), 0, -1);
        return ($parts[0] ?? '') === 'bitrix' ? $parts[1] : implode('.', array_slice($parts, 0, 2));
    }

    public function getUfId(): ?string
    {
        return $this->class::getUfId();
    }

    /** Acme\Shop\OrderItemTable is ACME_SHOP_ORDER_ITEM. */
    public function getCode(): string
    {
        $namespace = strtr(preg_replace('/^\\\\(Bitrix\\\\)?/', '', $this->getNamespace()), '\\', '_');
        return strtoupper($namespace . preg_replace('/(?<=.)[A-Z]/', '_$0', $this->getName()));
    }

    public function getDBTableName(): string
    {
        return $this->class::getTableName() ?? strtolower("b_{$this->getCode()}");
    }

    public function getConnection(): Connection
    {
        return Application::getConnection($this->class::getConnectionName());
    }

    public function createDbTable(): void
    {
        $table = $this->getDBTableName();
        $columns = [];
        foreach ($this->getScalarFields() as $field) {
            $columns[$field->getColumnName()] ??= $field;
        }
        $this->getConnection()->createTable($table, $columns);
        foreach ($columns as $name => $field) {
            $field->isUnique() && $this->getConnection()->createIndex($table, $name, $name, null, 'UNIQUE');
        }
    }

    public function cleanCache(): void
    {
        Application::getInstance()->getManagedCache()->cleanDir("orm_{$this->getDBTableName()}");
    }

    /** On a real portal the kernel's own tables have more fields, and a user field brings references with it. */
    private function mayExistOnRealPortal(string $name): bool
    {
        return is_subclass_of($this->class, KernelTable::class) || preg_match('/^UF_\w+_(REF|SINGLE)$/', $name);
    }

    private static function resolveDataClass(string $entityName): string
    {
        $class = ltrim(preg_replace('/(Table)?$/iD', '', $entityName, 1), '\\') . 'Table';
        // The documentation requires the `Table` suffix, and does not say what happens without it.
        return class_exists($class) || !is_subclass_of($entityName, DataManager::class) ? $class : Gaps::stop(
            'an ORM class whose name does not end with Table ({name})',
            name: $entityName,
        );
    }
}
