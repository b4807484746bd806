<?php

namespace Bitrix\Main\ORM\Fields\Validators;

use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\Type\Date;
use Bitrix\Main\Type\DateTime;
use Practice\Gaps;

class DateValidator extends Validator
{
    /** @return true|string */
    public function validate(mixed $value, mixed $primary, array $row, Field $field)
    {
        if (is_string($value) && DateTime::isCorrect($value, $field->getParameter('format'))) {
            // The documentation requires an object, and does not say how a date string is handled.
            Gaps::stop('a date as text for the ORM field {name}', name: $field->getName());
        }
        return !$value || $value instanceof Date ?: $this->getErrorMessage($value, $field);
    }
}
