<?php

use Bitrix\Main\Application;
use Bitrix\Main\DB\SqlQueryException;
use Bitrix\Main\Type\Date;
use Practice\Partial;

class CDatabase
{
    use Partial;

    public string $type = 'MYSQL';

    public function Query(string $sql, mixed $ignoreErrors = false): CDBResult|false
    {
        try {
            return new CDBResult(Application::getConnection()->query($sql)->setConverters([]));
        } catch (SqlQueryException $error) {
            return $ignoreErrors ? false : throw $error;
        }
    }

    /** @return list<string>|false the errors, or false for none */
    public function RunSQLBatch(string $file): array|false
    {
        return is_file($file)
            ? (Application::getConnection()->executeSqlBatch(file_get_contents($file)) ?: false)
            : ["File $file is not found."];
    }

    public function TableExists(string $name): bool
    {
        return Application::getConnection()->isTableExists($name);
    }

    public function ForSql(mixed $value, int $maxLength = 0): string
    {
        return Application::getConnection()->getSqlHelper()->forSql($value, $maxLength);
    }

    public function StartTransaction(): void
    {
        Application::getConnection()->startTransaction();
    }

    public function Commit(): void
    {
        Application::getConnection()->commitTransaction();
    }

    public function Rollback(): void
    {
        Application::getConnection()->rollbackTransaction();
    }

    public function LastID(): int
    {
        return Application::getConnection()->getInsertedId();
    }

    public function IndexExists(string $table, array $columns): bool
    {
        return Application::getConnection()->isIndexExists($table, $columns);
    }

    public function GetTableFieldsList(string $table): array
    {
        return array_keys(Application::getConnection()->getTableFields($table));
    }

    public static function GetNowFunction(): string
    {
        return 'NOW()';
    }

    public static function CurrentTimeFunction(): string
    {
        return 'NOW()';
    }

    public static function DateFormatToPHP(string $format): string
    {
        return Date::convertFormatToPhp($format);
    }
}
