<?php

namespace Practice;

use Bitrix\Main\Application;
use Bitrix\Main\DB\SqlExpression;
use Bitrix\Main\ORM\Fields\DateField;
use Bitrix\Main\ORM\Fields\ScalarField;
use Bitrix\Main\ORM\Fields\StringField;
use Bitrix\Main\Type\DateTime;
use Practice\Orm\ArrayFilter;
use Practice\Orm\Column;

/** A kernel table behind the legacy API's conventions: its filters, orders, fields, and dates as strings. */
final class LegacyTable
{
    /**
     * @param array<string, string> $synonyms other names of columns, in a filter or an order
     * @param array<string, string> $subqueries for a filter's key, the SELECT of matching ids, with `?@` for its values
     * @param list<string> $ignoredKeys keys that have no effect on this portal, or that the caller handles
     * @param bool $isComplete the table has every documented field, so unknown ones in a row or an order are ignored
     */
    public function __construct(
        private readonly string $table,
        private readonly array $synonyms = [],
        private readonly array $subqueries = [],
        private readonly array $ignoredKeys = [],
        private readonly bool $isComplete = false,
    ) {
    }

    /** `GetList` takes the order as an array, or as a name and a direction. */
    public static function normalizeOrder(mixed $by, mixed $direction = 'asc'): array
    {
        return is_array($by) ? $by : array_filter([(string) $by => $direction ?: 'asc']);
    }

    /** @return list<array<string, ?string>> */
    public function findRows(mixed $filter = [], mixed $order = [], int $limit = 0): array
    {
        $terms = [];
        foreach ($this->omitUnknownFields(is_array($order) ? $order : []) as $name => $direction) {
            // A name with no direction, as in ['ID'], is ignored.
            is_int($name) || $name === '' || $terms[] = $this->resolveColumn($name)->sql
                . (stripos((string) $direction, 'desc') === false ? '' : ' DESC');
        }
        $sql = "SELECT * FROM $this->table WHERE "
            . ($this->renderCondition(is_array($filter) ? $filter : []) ?: 'TRUE')
            . ' ORDER BY ' . implode(', ', [...$terms, 1]);
        $stringifyRow = static fn (array $row): array =>
            array_map(static fn (mixed $value): ?string => $value === null ? null : (string) $value, $row);
        return array_map($stringifyRow, Application::getConnection()->query($sql, $limit)->fetchAll());
    }

    public function findRow(mixed $id, string $column = 'ID'): ?array
    {
        return $id ? $this->findRows(["=$column" => $id])[0] ?? null : null;
    }

    public function add(array $fields): int
    {
        return Rows::insertRow($this->table, $this->toRow($fields));
    }

    public function update(mixed $id, array $fields): void
    {
        Rows::updateRows($this->table, $this->toRow(array_diff_key($fields, ['ID' => true])), ['ID' => $id]);
    }

    private function renderCondition(array $filter): string
    {
        return (new ArrayFilter($this->resolveColumn(...)))->renderSql($this->translateFilter($filter));
    }

    /** Keys are case-insensitive, and a condition with an empty value is ignored. */
    private function translateFilter(array $filter): array
    {
        $translated = [];
        foreach (array_change_key_case($filter, CASE_UPPER) as $key => $value) {
            $name = ltrim($key, '!=');
            if ($name === 'CHECK_PERMISSIONS' && $value === 'Y' && !($GLOBALS['USER'] ?? null)?->IsAdmin()) {
                Gaps::note('CHECK_PERMISSIONS for a user who is not an administrator');
            }
            if (in_array($value, ['', null, []], true) || in_array($name, $this->ignoredKeys, true)) {
                continue;
            } elseif (is_int($key)) {
                is_array($value) && $translated[] = $this->translateFilter($value);
            } elseif (isset($this->subqueries[$name])) {
                $ids = new SqlExpression($this->subqueries[$name], (array) $value);
                $translated[] = [($key[0] === '!' ? '!@ID' : '@ID') => $ids];
            } elseif (is_string($value) && preg_match('/^\w+$/', $key) && preg_match('/ [|&] |^\w+\|\w/', $value)) {
                Gaps::stop('the query language of filters, as in {key} => {value}', key: $key, value: $value);
            } else {
                $translated[$key] = $value;
            }
        }
        return $translated;
    }

    private function omitUnknownFields(array $byName): array
    {
        $knownFields = $this->synonyms + Application::getConnection()->getTableFields($this->table);
        $isKept = fn (int|string $name): bool => !$this->isComplete || isset($knownFields[strtoupper($name)]);
        return array_filter($byName, $isKept, ARRAY_FILTER_USE_KEY);
    }

    private function resolveColumn(string $name): Column
    {
        $name = $this->synonyms[strtoupper($name)] ?? strtoupper($name);
        return new Column("`$name`", $this->getField($name));
    }

    private function getField(string $name): ScalarField
    {
        return Application::getConnection()->getTableField($this->table, $name)
            ?? Gaps::stop('the field {name} of {table}', name: $name, table: $this->table);
    }

    /** False means NULL, and dates are in the site's format. */
    private function toRow(array $fields): array
    {
        $row = [];
        foreach (array_diff_key($this->omitUnknownFields($fields), array_flip($this->ignoredKeys)) as $name => $value) {
            $field = $this->resolveColumn($name)->field;
            is_array($value) && Gaps::stop('an array in the field {name} of {table}', name: $name, table: $this->table);
            $isBlank = $value === null || $value === false || ($value === '' && !$field instanceof StringField);
            if (!$isBlank && $field instanceof DateField) {
                $date = DateTime::tryParse("$value")
                    ?? Gaps::stop('the date {value} in {name}', value: $value, name: $name);
                $value = $date->format('Y-m-d H:i:s');
            }
            ($isBlank && !$field->isNullable()) || $row[$field->getName()] = $isBlank ? null : $value;
        }
        return $row;
    }
}
