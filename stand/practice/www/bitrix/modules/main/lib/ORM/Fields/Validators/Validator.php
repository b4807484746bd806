<?php

namespace Bitrix\Main\ORM\Fields\Validators;

use Bitrix\Main\ORM\Fields\Field;
use Practice\Partial;

abstract class Validator
{
    use Partial;

    /** @var string `#FIELD_TITLE#`, `#FIELD_NAME#` and `#VALUE#` are filled in */
    protected $errorPhrase = 'The value of the field "#FIELD_TITLE#" is not valid.';

    public function __construct(mixed $errorPhrase = null)
    {
        $this->errorPhrase = $errorPhrase ?? $this->errorPhrase;
    }

    /** @return string */
    protected function getErrorMessage(mixed $value, Field $field, mixed $errorPhrase = null, mixed $more = null)
    {
        $replacements = ['#VALUE#' => is_scalar($value) ? $value : '', '#FIELD_NAME#' => $field->getName()];
        $replacements += ['#FIELD_TITLE#' => $field->getTitle()] + (array) $more;
        return strtr($errorPhrase ?? $this->errorPhrase, $replacements);
    }
}
