<?php

namespace Practice\Orm;

use Bitrix\Main\ArgumentException;
use Bitrix\Main\DB\SqlExpression;
use Bitrix\Main\ORM\Data\AddResult;
use Bitrix\Main\ORM\Data\DeleteResult;
use Bitrix\Main\ORM\Data\Result;
use Bitrix\Main\ORM\Data\UpdateResult;
use Bitrix\Main\ORM\Entity;
use Bitrix\Main\ORM\Event;
use Bitrix\Main\ORM\Fields\Relations\Relation;
use Bitrix\Main\ORM\Fields\ScalarField;
use Bitrix\Main\SystemException;
use Practice\Callbacks;
use Practice\Gaps;

/** Adds, updates and deletes a row of an entity, with its events and checks. */
final class RowWriter
{
    public function __construct(private readonly Entity $entity, private readonly bool $firesEvents = true)
    {
    }

    /** @return array<string, mixed> */
    public static function normalizePrimaryKey(Entity $entity, mixed $primary): array
    {
        $names = $entity->getPrimaryArray();
        $names || throw new SystemException("Primary not found for {$entity->getName()} Entity");
        $key = is_array($primary) ? $primary : [$names[0] => $primary];
        $key = array_is_list($key) && count($key) === count($names) ? array_combine($names, $key) : $key;
        if (array_diff(array_keys($key), $names) || array_diff($names, array_keys($key))) {
            throw new ArgumentException("The primary key of {$entity->getName()} is " . implode(', ', $names) . '.');
        }
        return $key;
    }

    public function add(array $data): AddResult
    {
        $result = new AddResult();
        $row = $this->normalizeRow($data);
        foreach ($this->entity->getFields() as $name => $field) {
            $default = $field instanceof ScalarField && !array_key_exists($name, $row)
                ? $field->getDefaultValue($row)
                : null;
            $default === null || $row[$name] = $default;
        }
        $row = $this->prepareRow('OnBeforeAdd', $result, null, $row);
        if (!$result->isSuccess()) {
            return $result;
        }
        $this->fireEvent('OnAdd', ['fields' => $row]);
        $values = $this->renderLiterals($row);
        $this->executeStatement(
            'INSERT INTO %s (%s) VALUES (%s)',
            implode(', ', array_keys($values)),
            implode(', ', $values),
        );
        $autoIncrementField = $this->entity->getAutoIncrement();
        $insertedId = $this->entity->getConnection()->getInsertedId();
        foreach ($this->entity->getPrimaryArray() as $name) {
            $isGenerated = $name === $autoIncrementField || (!isset($row[$name]) && $insertedId > 0);
            $result->setPrimary($result->getPrimary() + [$name => $isGenerated ? $insertedId : $row[$name] ?? null]);
        }
        $this->completeWrite('OnAfterAdd', $result, $result->getId(), $row);
        return $result;
    }

    public function update(mixed $primary, array $data): UpdateResult
    {
        $result = new UpdateResult();
        $result->setPrimary($key = self::normalizePrimaryKey($this->entity, $primary));
        $row = $this->prepareRow('OnBeforeUpdate', $result, $key, $this->normalizeRow($data));
        if (!$result->isSuccess()) {
            return $result;
        }
        $this->fireEvent('OnUpdate', ['id' => $key, 'primary' => $key, 'fields' => $row]);
        if ($changes = $this->renderEqualities($row)) {
            $this->executeStatement(
                'UPDATE %s SET %s WHERE %s',
                implode(', ', $changes),
                implode(' AND ', $this->renderEqualities($key)),
            );
            $result->setAffectedRowsCount($this->entity->getConnection());
        }
        $this->completeWrite('OnAfterUpdate', $result, $key, $row);
        return $result;
    }

    public function delete(mixed $primary): DeleteResult
    {
        $result = new DeleteResult();
        $key = self::normalizePrimaryKey($this->entity, $primary);
        $parameters = ['id' => $key, 'primary' => $key];
        if ($result->addErrors($this->fireEvent('OnBeforeDelete', $parameters)->getErrors())->isSuccess()) {
            $this->fireEvent('OnDelete', $parameters);
            $this->executeStatement('DELETE FROM %s WHERE %s', implode(' AND ', $this->renderEqualities($key)));
            $this->entity->getUfId() && $GLOBALS['USER_FIELD_MANAGER']->Delete($this->entity->getUfId(), current($key));
            $this->entity->cleanCache();
            $this->fireEvent('OnAfterDelete', $parameters);
        }
        return $result;
    }

    /** Returns the row as modified by the OnBefore handlers. Handler and validation errors are added to `$result`. */
    private function prepareRow(string $type, Result $result, ?array $key, array $row): array
    {
        $event = $this->fireEvent($type, ($key ? ['id' => $key, 'primary' => $key] : []) + ['fields' => $row]);
        $row = $this->normalizeRow($event->mergeFields($row));
        $result->addErrors($event->getErrors());
        $this->entity->getDataClass()::checkFields($result, $key, $row);
        return $row;
    }

    private function completeWrite(string $type, Result $result, mixed $id, array $row): void
    {
        $userFields = array_diff_key($row, $this->entity->getScalarFields());
        $userFields && $GLOBALS['USER_FIELD_MANAGER']->Update($this->entity->getUfId(), $result->getId(), $userFields);
        $result->setData($row);
        $this->entity->cleanCache();
        $this->fireEvent($type, ['id' => $id, 'primary' => $result->getPrimary(), 'fields' => $row]);
    }

    private function fireEvent(string $type, array $parameters): Event
    {
        $event = new Event($this->entity, $type, $parameters);
        $this->firesEvents && $event->send();
        return $event;
    }

    /** Returns the values keyed by canonical field name. Throws if a key is not a field. */
    private function normalizeRow(array $data): array
    {
        $row = [];
        foreach (is_array($data['fields'] ?? null) ? $data['fields'] : $data as $name => $value) {
            $field = $this->entity->getField($name);
            $field instanceof Relation && Gaps::stop('writing through the relation {name}', name: $name);
            $field instanceof ScalarField || throw new ArgumentException("The expression `$name` cannot be written.");
            $row[$field->getName()] = $value;
        }
        return $row;
    }

    /** @return array<string, string> SQL by quoted column */
    private function renderLiterals(array $row): array
    {
        $helper = $this->entity->getConnection()->getSqlHelper();
        $literals = [];
        foreach (array_intersect_key($this->entity->getScalarFields(), $row) as $name => $field) {
            $value = $row[$name];
            foreach ($value instanceof SqlExpression ? [] : $field->getSaveDataModifiers() as $modify) {
                $value = Callbacks::invokeCallback($modify, $value, $row);
            }
            $literals[$helper->quote($field->getColumnName())] = $helper->convertToDb($value, $field);
        }
        return $literals;
    }

    /** @return list<string> */
    private function renderEqualities(array $row): array
    {
        $literals = $this->renderLiterals($row);
        return array_map(static fn (string $column): string => "$column = $literals[$column]", array_keys($literals));
    }

    private function executeStatement(string $template, string ...$parts): void
    {
        $connection = $this->entity->getConnection();
        $table = $connection->getSqlHelper()->quote($this->entity->getDBTableName());
        $connection->query(sprintf($template, $table, ...$parts));
    }
}
