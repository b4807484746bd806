<?php

namespace Bitrix\Main\ORM\Fields\Validators;

use Bitrix\Main\ORM\Fields\Field;

class BooleanValidator extends EnumValidator
{
    /** @return true|string */
    public function validate(mixed $value, mixed $primary, array $row, Field $field)
    {
        return is_bool($value) ?: parent::validate($value, $primary, $row, $field);
    }
}
