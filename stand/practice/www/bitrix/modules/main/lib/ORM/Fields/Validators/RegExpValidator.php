<?php

namespace Bitrix\Main\ORM\Fields\Validators;

use Bitrix\Main\ORM\Fields\Field;

class RegExpValidator extends Validator
{
    public function __construct(protected mixed $pattern, mixed $errorPhrase = null)
    {
        parent::__construct($errorPhrase);
    }

    /** @return true|string */
    public function validate(mixed $value, mixed $primary, array $row, Field $field)
    {
        return preg_match($this->pattern, (string) $value) === 1 ?: $this->getErrorMessage($value, $field);
    }
}
