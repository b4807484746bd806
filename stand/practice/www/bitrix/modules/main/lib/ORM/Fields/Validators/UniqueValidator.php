<?php

namespace Bitrix\Main\ORM\Fields\Validators;

use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\ORM\Query\Query;

class UniqueValidator extends Validator
{
    /** @return true|string */
    public function validate(mixed $value, mixed $primary, array $row, Field $field)
    {
        $entity = $field->getEntity();
        $duplicateQuery = (new Query($entity))->setSelect($entity->getPrimaryArray())->where($field->getName(), $value);
        $isOther = static fn (array $key): bool => $key != $primary;
        return array_filter($duplicateQuery->fetchAll(), $isOther) === [] ?: $this->getErrorMessage($value, $field);
    }
}
