<?php

namespace Bitrix\Main\ORM\Fields\Validators;

use Bitrix\Main\ORM\Fields\Field;

class LengthValidator extends Validator
{
    public function __construct(protected mixed $min = 1, protected mixed $max = null, mixed $errorPhrase = null)
    {
        parent::__construct(is_array($errorPhrase) ? current($errorPhrase) : $errorPhrase);
    }

    /** @return int|null */
    public function getMax()
    {
        return $this->max;
    }

    /** @return true|string */
    public function validate(mixed $value, mixed $primary, array $row, Field $field)
    {
        $length = mb_strlen((string) $value);
        return $length >= (int) $this->min && $length <= ($this->max ?? INF) ?: $this->getErrorMessage($value, $field);
    }
}
