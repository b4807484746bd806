<?php

declare(strict_types=1);

namespace Acme\Lib\Install;

use Bitrix\Main\Application;

final class TableStep implements Step
{
    /** @param string $columns то, что стоит в скобках у CREATE TABLE */
    public function __construct(private readonly string $table, private readonly string $columns)
    {
    }

    public function apply(string $moduleId): void
    {
        Application::getConnection()->queryExecute("CREATE TABLE IF NOT EXISTS $this->table ($this->columns)");
    }

    public function revert(string $moduleId): void
    {
        Application::getConnection()->queryExecute("DROP TABLE IF EXISTS $this->table");
    }
}
