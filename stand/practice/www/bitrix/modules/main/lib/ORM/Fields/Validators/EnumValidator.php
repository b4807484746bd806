<?php

namespace Bitrix\Main\ORM\Fields\Validators;

use Bitrix\Main\ORM\Fields\Field;

class EnumValidator extends Validator
{
    /** @return true|string */
    public function validate(mixed $value, mixed $primary, array $row, Field $field)
    {
        return in_array($value, $field->getValues()) || $field->isValueEmpty($value)
            ?: $this->getErrorMessage($value, $field);
    }
}
