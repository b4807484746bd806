<?php

namespace Bitrix\Main\DB;

use Bitrix\Main\Application;
use Bitrix\Main\ORM\Fields\ScalarField;
use Bitrix\Main\Type\Date;
use Bitrix\Main\Type\DateTime;
use Practice\Partial;

class SqlHelper
{
    use Partial;

    public function __construct(private readonly \mysqli $link)
    {
    }

    public function forSql(mixed $value, int $maxLength = 0): string
    {
        $text = $maxLength > 0 ? mb_substr((string) $value, 0, $maxLength) : (string) $value;
        return $this->link->real_escape_string($text);
    }

    public function quote(string $identifier): string
    {
        return '`' . str_replace(['`', '.'], ['', '`.`'], $identifier) . '`';
    }

    public function convertToDb(mixed $value, ?ScalarField $field = null): string
    {
        return match (true) {
            $value instanceof SqlExpression => $value->compile(),
            $value !== null && $field !== null => $field->convertValueToDb($value),
            default => $this->convertToDbString($value),
        };
    }

    public function convertToDbString(mixed $value, ?int $length = null): string
    {
        $format = $value instanceof DateTime ? 'Y-m-d H:i:s' : 'Y-m-d';
        $text = $value instanceof Date ? $value->format($format) : $value;
        return $text === null ? 'NULL' : "'{$this->forSql($text, (int) $length)}'";
    }

    public function convertToDbDate(?Date $value): string
    {
        return $this->convertToDbString($value?->format('Y-m-d'));
    }

    public function convertToDbDateTime(?Date $value): string
    {
        return $this->convertToDbString($value?->format('Y-m-d H:i:s'));
    }

    public function getCurrentDateTimeFunction(): string
    {
        return 'NOW()';
    }

    public function getCurrentDateFunction(): string
    {
        return 'CURDATE()';
    }

    public function addSecondsToDateTime(mixed $seconds, ?string $from = null): string
    {
        return 'DATE_ADD(' . ($from ?? 'NOW()') . ", INTERVAL $seconds SECOND)";
    }

    public function addDaysToDateTime(mixed $days, ?string $from = null): string
    {
        return 'DATE_ADD(' . ($from ?? 'NOW()') . ", INTERVAL $days DAY)";
    }

    /** @return array{string, string} the names and the values */
    public function prepareInsert(string $tableName, array $fields): array
    {
        $values = $this->renderColumnValues($tableName, $fields);
        return [implode(', ', array_keys($values)), implode(', ', $values)];
    }

    /** @return array{string, array} the assignments, and no binds */
    public function prepareUpdate(string $tableName, array $fields): array
    {
        $values = $this->renderColumnValues($tableName, $fields);
        $assign = static fn (string $column): string => "$column = $values[$column]";
        return [implode(', ', array_map($assign, array_keys($values))), []];
    }

    /** @return list<string> */
    public function prepareMerge(
        string $tableName,
        array $primaryFields,
        array $insertFields,
        array $updateFields,
    ): array {
        [$names, $values] = $this->prepareInsert($tableName, $insertFields);
        [$changes] = $this->prepareUpdate($tableName, $updateFields);
        return ["INSERT INTO {$this->quote($tableName)} ($names) VALUES ($values) ON DUPLICATE KEY UPDATE $changes"];
    }

    /** As documented, a column that the table lacks is left out. */
    private function renderColumnValues(string $tableName, array $fields): array
    {
        $columns = array_change_key_case(Application::getConnection()->getTableFields($tableName));
        $values = [];
        foreach (array_intersect_key(array_change_key_case($fields), $columns) as $name => $value) {
            $values[$this->quote($columns[$name]->getName())] = $this->convertToDb($value, $columns[$name]);
        }
        return $values;
    }
}
