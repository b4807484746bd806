<?php

namespace Bitrix\Main\DB;

use Bitrix\Main\Type\Date;
use Bitrix\Main\Type\DateTime;
use Practice\Gaps;
use Practice\Partial;
use Practice\TableStatements;

class Connection
{
    use Partial;
    use TableStatements;

    public const INDEX_UNIQUE = 'UNIQUE';
    public const INDEX_FULLTEXT = 'FULLTEXT';
    private const DUPLICATE_ENTRY = 1062;

    private readonly \mysqli $link;
    private int $transactions = 0;

    public function __construct(private readonly array $settings)
    {
        [$host, $endpoint] = explode(':', $settings['host'], 2) + [1 => ''];
        [$port, $socket] = ctype_digit($endpoint) ? [(int) $endpoint, null] : [null, $endpoint ?: null];
        mysqli_report(MYSQLI_REPORT_OFF);
        ['login' => $login, 'password' => $password, 'database' => $database] = $settings;
        $this->link = @new \mysqli($host, $login, $password, $database, $port, $socket);
        if ($this->link->connect_errno) {
            die('Error connecting to the database.');
        }
        $this->link->set_charset('utf8mb4');
        $this->link->query("SET sql_mode = ''");
    }

    /** Also `query($sql, $limit)` and `query($sql, $offset, $limit)`. */
    public function query(string $sql, mixed ...$range): Result
    {
        $range = array_filter($range, 'is_int');
        preg_match('/^\s*(SELECT|SHOW|INSERT|UPDATE|DELETE)\b/i', $sql) || $this->tableFields = [];
        Gaps::inspectQuery($sql);
        $result = $this->link->query($sql . (end($range) ? ' LIMIT ' . implode(', ', $range) : ''));
        if ($result === false) {
            Gaps::inspectQueryError($this->link->error, $sql);
            $messageParts = ['Mysql query error:', "({$this->link->errno}) {$this->link->error}"];
            throw $this->link->errno === self::DUPLICATE_ENTRY
                ? new DuplicateEntryException(...$messageParts)
                : new SqlQueryException(...$messageParts);
        }
        return $result === true
            ? new Result([])
            : new Result($result->fetch_all(MYSQLI_ASSOC), self::createDateConverters($result));
    }

    public function queryExecute(string $sql): void
    {
        $this->query($sql);
    }

    public function queryScalar(string $sql): mixed
    {
        return array_values($this->query($sql)->fetch() ?: [null])[0];
    }

    /** @return list<string> the errors */
    public function executeSqlBatch(string $sqlBatch, bool $stopOnError = false): array
    {
        $statement = '~(?:\'(?:[^\'\\\\]++|\\\\.)*+\'|"(?:[^"\\\\]++|\\\\.)*+"|/\*.*?\*/|(?:#|-- )[^\n]*+|[^;])++~s';
        preg_match_all($statement, $sqlBatch, $matches);
        $errors = [];
        foreach (array_filter(array_map('trim', $matches[0])) as $sql) {
            try {
                ($stopOnError && $errors !== []) || $this->query($sql);
            } catch (SqlQueryException $error) {
                Gaps::reportBatchError($errors[] = $error->getMessage());
            }
        }
        return $errors;
    }

    public function add(string $tableName, array $data): int
    {
        [$columns, $values] = $this->getSqlHelper()->prepareInsert($tableName, $data);
        $this->query("INSERT INTO {$this->quoteNames($tableName)} ($columns) VALUES ($values)");
        return $this->getInsertedId();
    }

    public function addMulti(string $tableName, array $rows): int
    {
        array_map(fn (array $row): int => $this->add($tableName, $row), $rows);
        return $this->getInsertedId();
    }

    /** A transaction inside another is a savepoint. */
    public function startTransaction(): void
    {
        $this->query($this->transactions++ === 0 ? 'START TRANSACTION' : "SAVEPOINT level$this->transactions");
    }

    public function commitTransaction(): void
    {
        $this->transactions = max(0, $this->transactions - 1);
        $this->transactions === 0 && $this->query('COMMIT');
    }

    public function rollbackTransaction(): void
    {
        $this->transactions > 1 && Gaps::stop('the rollback of a nested transaction');
        $this->transactions = 0;
        $this->query('ROLLBACK');
    }

    public function lock(string $name, int $timeout = 0): bool
    {
        return (bool) $this->queryScalar(new SqlExpression('SELECT GET_LOCK(?, ?i)', md5($name), $timeout));
    }

    public function unlock(string $name): bool
    {
        return (bool) $this->queryScalar(new SqlExpression('SELECT RELEASE_LOCK(?)', md5($name)));
    }

    public function getInsertedId(): int
    {
        return (int) $this->link->insert_id;
    }

    public function getAffectedRowsCount(): int
    {
        return (int) $this->link->affected_rows;
    }

    public function getSqlHelper(): SqlHelper
    {
        return new SqlHelper($this->link);
    }

    public function getDatabase(): string
    {
        return $this->settings['database'];
    }

    public function getDbName(): string
    {
        return $this->getDatabase();
    }

    public function getType(): string
    {
        return 'mysql';
    }

    /** @return array<string, callable> what turns the columns of dates into objects */
    private static function createDateConverters(\mysqli_result $result): array
    {
        $converters = [];
        foreach ($result->fetch_fields() as $column) {
            [$class, $format] = match ($column->type) {
                MYSQLI_TYPE_DATE => [Date::class, 'Y-m-d'],
                MYSQLI_TYPE_DATETIME, MYSQLI_TYPE_TIMESTAMP => [DateTime::class, 'Y-m-d H:i:s'],
                default => [null, null],
            };
            $class && $converters[$column->name] = static fn (?string $text): ?Date =>
                (int) $text === 0 ? null : new $class(substr($text, 0, 19), $format);
        }
        return $converters;
    }
}
