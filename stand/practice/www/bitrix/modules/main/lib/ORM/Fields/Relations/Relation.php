<?php

namespace Bitrix\Main\ORM\Fields\Relations;

use Bitrix\Main\ORM\Entity;
use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\ORM\Query\Join;

abstract class Relation extends Field
{
    /** @var string|Entity */
    protected $refEntity;

    /** @return Entity */
    public function getRefEntity()
    {
        // A bare name is in the namespace of the entity that refers to it.
        $namespace = is_string($this->refEntity) && !str_contains($this->refEntity, '\\')
            ? $this->entity?->getNamespace()
            : '';
        return is_string($this->refEntity) ? Entity::getInstance($namespace . $this->refEntity) : $this->refEntity;
    }

    /** @return $this */
    public function configureJoinType(mixed $type)
    {
        return $this->configure('join_type', $type);
    }

    /** @return string */
    public function getJoinType()
    {
        return strtoupper($this->getParameter('join_type') ?? Join::TYPE_LEFT);
    }
}
