<?php

namespace Bitrix\Main\ORM\Fields\Validators;

use Bitrix\Main\ORM\Fields\Field;
use Practice\Gaps;

class RangeValidator extends Validator
{
    /** With `$equality`, a value equal to a bound is refused. */
    public function __construct(
        protected mixed $min = 0,
        protected mixed $max = null,
        protected mixed $equality = false,
        mixed $errorPhrase = null,
    ) {
        $equality && Gaps::stop('the third argument of RangeValidator');
        parent::__construct(is_array($errorPhrase) ? current($errorPhrase) : $errorPhrase);
    }

    /** @return true|string */
    public function validate(mixed $value, mixed $primary, array $row, Field $field)
    {
        return $value >= ($this->min ?? -INF) && $value <= ($this->max ?? INF)
            ?: $this->getErrorMessage($value, $field);
    }
}
