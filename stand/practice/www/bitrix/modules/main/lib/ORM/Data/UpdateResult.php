<?php

namespace Bitrix\Main\ORM\Data;

use Bitrix\Main\DB\Connection;

class UpdateResult extends Result
{
    /** @var int */
    protected $affectedRowsCount = 0;

    /** @return void */
    public function setAffectedRowsCount(Connection $connection)
    {
        $this->affectedRowsCount = $connection->getAffectedRowsCount();
    }

    /** @return int */
    public function getAffectedRowsCount()
    {
        return $this->affectedRowsCount;
    }
}
