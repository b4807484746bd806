<?php

namespace Bitrix\Main\ORM\Fields\Relations;

/** A map may declare it, since it has no column. A query through it is a gap. */
class OneToMany extends Relation
{
    public function __construct(string $name, mixed $referenceEntity, string $referenceName)
    {
        parent::__construct($name);
        $this->refEntity = $referenceEntity;
    }
}
