<?php

declare(strict_types=1);

namespace Bxshef;

/** The portal's database, accessed without the kernel: a broken module can prevent the kernel from starting. */
final class Database
{
    private function __construct(private readonly \mysqli $connection)
    {
    }

    /**
     * During a run, returns the settings saved at its start, since a module may overwrite the settings files.
     *
     * @return array{host: string, login: string, password: string, database: string}
     */
    public static function loadSettings(Root $root): array
    {
        $savedSettings = (new State($root))->readEntry('connection');
        return $savedSettings === null ? Settings::readConnection($root) : json_decode($savedSettings, true);
    }

    public static function connect(Root $root, bool $shouldSave = false): self
    {
        $state = new State($root);
        $settings = self::loadSettings($root);
        [$host, $endpoint] = explode(':', $settings['host'], 2) + [1 => ''];
        mysqli_report(MYSQLI_REPORT_ERROR | MYSQLI_REPORT_STRICT);
        try {
            $connection = @new \mysqli(
                $host,
                $settings['login'],
                $settings['password'],
                $settings['database'],
                ctype_digit($endpoint) ? (int) $endpoint : null,
                str_starts_with($endpoint, '/') ? $endpoint : null,
            );
        } catch (\mysqli_sql_exception $error) {
            throw new Refusal("Cannot connect to the portal's database: {reason}.", reason: $error->getMessage());
        }
        $connection->set_charset('utf8mb4');
        // A killed module process may still hold a table lock, and the server's default timeout is a day or more.
        $connection->query("SET SESSION lock_wait_timeout = 60, sql_mode = 'NO_AUTO_VALUE_ON_ZERO'");
        if ($shouldSave && !$state->hasEntry('connection')) {
            $state->writeEntry('connection', json_encode($settings, JSON_THROW_ON_ERROR));
        }
        return new self($connection);
    }

    /** @return list<array<string, ?string>> */
    public function fetchRows(string $sql, ?string ...$values): array
    {
        return iterator_to_array($this->streamRows($this->bindValues($sql, $values)), false);
    }

    /** @return \Generator<array<string, ?string>> */
    public function streamRows(string $sql): \Generator
    {
        $result = $this->connection->query($sql, MYSQLI_USE_RESULT);
        while ($result instanceof \mysqli_result && ($row = $result->fetch_assoc())) {
            yield $row;
        }
    }

    public function execute(string $sql, ?string ...$values): void
    {
        $this->connection->query($this->bindValues($sql, $values));
    }

    public function hasTable(string $name): bool
    {
        $sql = 'SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = ?';
        return $this->fetchRows($sql, $name) !== [];
    }

    public function quoteValue(?string $value): string
    {
        return match (true) {
            $value === null => 'NULL',
            preg_match('//u', $value) !== 1 => "X'" . bin2hex($value) . "'",
            default => "'" . $this->connection->real_escape_string($value) . "'",
        };
    }

    public static function quoteName(string|int $identifier): string
    {
        return '`' . str_replace('`', '``', (string) $identifier) . '`';
    }

    /** @param list<?string> $values one for each question mark */
    public function bindValues(string $sql, array $values): string
    {
        $quoteNextValue = function () use (&$values): string {
            return $this->quoteValue(array_shift($values));
        };
        return $values === [] ? $sql : preg_replace_callback('/\?/', $quoteNextValue, $sql);
    }
}
