<?php

namespace Practice;

use Bitrix\Main\Application;
use Bitrix\Main\DB\Result;

/** Plain statements on the kernel's own tables. */
final class Rows
{
    public static function selectRows(string $table, array $filter = [], array $order = []): Result
    {
        $terms = [];
        foreach ($order as $column => $direction) {
            $terms[] = self::quoteColumn($table, $column) . (strtoupper($direction) === 'DESC' ? ' DESC' : '');
        }
        $orderClause = $terms === [] ? '' : ' ORDER BY ' . implode(', ', $terms);
        return self::executeStatement(
            "SELECT * FROM $table WHERE " . self::renderCondition($table, $filter) . $orderClause,
        );
    }

    public static function insertRow(string $table, array $row, string $verb = 'INSERT'): int
    {
        self::executeStatement("$verb INTO $table SET " . self::renderAssignments($table, $row));
        return Application::getConnection()->getInsertedId();
    }

    public static function updateRows(string $table, array $row, array $filter): void
    {
        if ($row !== []) {
            $condition = self::renderCondition($table, $filter);
            self::executeStatement("UPDATE $table SET " . self::renderAssignments($table, $row) . " WHERE $condition");
        }
    }

    public static function deleteRows(string $table, array $filter): void
    {
        self::executeStatement("DELETE FROM $table WHERE " . self::renderCondition($table, $filter));
    }

    /** A key may begin with `=`, `!` or, for a LIKE mask, `~`. */
    private static function renderCondition(string $table, array $filter): string
    {
        $terms = ['TRUE'];
        foreach ($filter as $key => $value) {
            $column = self::quoteColumn($table, preg_replace('/^[=!~]/', '', $key));
            $operator = ['!' => '<>', '~' => 'LIKE'][$key[0]] ?? '<=>';
            $terms[] = is_array($value)
                ? Gaps::stop('a list in a filter on {table}', table: $table)
                : "$column $operator " . self::quoteValue($value);
        }
        return implode(' AND ', $terms);
    }

    private static function renderAssignments(string $table, array $row): string
    {
        $assign = static fn (string $name, mixed $value): string =>
            self::quoteColumn($table, $name) . ' = ' . self::quoteValue($value);
        return implode(', ', array_map($assign, array_keys($row), $row));
    }

    private static function quoteColumn(string $table, string $name): string
    {
        return preg_match('/^\w+$/', $name)
            ? "`$name`"
            : Gaps::stop('filter {name} on {table}', name: $name, table: $table);
    }

    private static function quoteValue(mixed $value): string
    {
        return $value === null ? 'NULL' : "'" . Application::getConnection()->getSqlHelper()->forSql($value) . "'";
    }

    private static function executeStatement(string $sql): Result
    {
        try {
            return Application::getConnection()->query($sql)->setConverters([]);
        } catch (\Bitrix\Main\DB\SqlQueryException $error) {
            preg_match("/Unknown column '(\w+)'/", $error->getMessage(), $match)
                && Gaps::stop('field {name}', name: $match[1]);
            throw $error;
        }
    }
}
