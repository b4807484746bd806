<?php

namespace Bitrix\Main\ORM\Fields\Relations;

use Bitrix\Main\ORM\Objectify\EntityObject;
use Practice\Gaps;
use Practice\Rows;

/** Objects can be added to it. A query through it is a gap. */
class ManyToMany extends Relation
{
    public function __construct(string $name, mixed $referenceEntity)
    {
        parent::__construct($name);
        $this->refEntity = $referenceEntity;
    }

    public function configureTableName(string $name): static
    {
        return $this->configure('table', $name);
    }

    public function configureMediatorEntity(mixed $entity): static
    {
        return $this->configure('mediator', $entity);
    }

    public function configureLocalPrimary(string $fieldName, string $mediatorFieldName): static
    {
        return $this->configure('localPrimary', [$fieldName => $mediatorFieldName]);
    }

    public function configureRemotePrimary(string $fieldName, string $mediatorFieldName): static
    {
        return $this->configure('remotePrimary', [$fieldName => $mediatorFieldName]);
    }

    public function configureLocalReference(string $name): static
    {
        return $this->configure('localReference', $name);
    }

    public function configureRemoteReference(string $name): static
    {
        return $this->configure('remoteReference', $name);
    }

    public function configureMediatorTableName(string $name): static
    {
        return $this->configureTableName($name);
    }

    /** Inserts a row into the junction table. By default its columns are named like BOOK_ID and AUTHOR_ID. */
    public function linkObjects(EntityObject $local, EntityObject $remote): void
    {
        $row = [];
        foreach (['localPrimary' => $local, 'remotePrimary' => $remote] as $setting => $object) {
            $prefix = strtoupper(preg_replace('/(?<=.)[A-Z]/', '_$0', $object->entity->getName()));
            $object->primary || Gaps::stop('an unsaved object in the relation {name}', name: $this->name);
            foreach ($object->primary as $name => $value) {
                $row[$this->getParameter($setting)[$name] ?? "{$prefix}_$name"] = $value;
            }
        }
        $table = $this->getParameter('table')
            ?? Gaps::stop('the relation {name}, which names no table', name: $this->name);
        Rows::insertRow($table, $row, 'INSERT IGNORE');
    }
}
