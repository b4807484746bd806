<?php

namespace Bitrix\Main\ORM\Query;

use Bitrix\Main\ORM\Entity;
use Bitrix\Main\ORM\Objectify\Collection;
use Bitrix\Main\ORM\Objectify\EntityObject;
use Practice\Gaps;

class Result extends \Bitrix\Main\DB\Result
{
    public function __construct(private readonly Entity $entity, array $rows, array $converters)
    {
        parent::__construct($rows, $converters);
    }

    public function fetchObject(): ?EntityObject
    {
        $row = $this->fetch();
        if ($row && array_diff($this->entity->getPrimaryArray(), array_keys($row)) !== []) {
            Gaps::stop('fetchObject after a select without the primary key');
        }
        return $row ? $this->entity->getDataClass()::wakeUpObject($row) : null;
    }

    public function fetchCollection(): Collection
    {
        $collection = $this->entity->getDataClass()::createCollection();
        while ($object = $this->fetchObject()) {
            $collection->add($object);
        }
        return $collection;
    }
}
