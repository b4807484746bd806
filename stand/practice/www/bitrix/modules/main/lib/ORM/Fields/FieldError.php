<?php

namespace Bitrix\Main\ORM\Fields;

use Bitrix\Main\ORM\EntityError;

class FieldError extends EntityError
{
    public const EMPTY_REQUIRED = 'BX_EMPTY_REQUIRED';
    public const INVALID_VALUE = 'BX_INVALID_VALUE';

    public function __construct(protected Field $field, mixed $message, mixed $code = 0)
    {
        parent::__construct($message, $code);
    }

    /** @return Field */
    public function getField()
    {
        return $this->field;
    }
}
