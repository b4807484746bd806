<?php

namespace Bitrix\Main\ORM\Fields;

use Bitrix\Main\ORM\Fields\Validators\EnumValidator;
use Bitrix\Main\ORM\Fields\Validators\Validator;

class EnumField extends ScalarField
{
    /** @return $this */
    public function configureValues(mixed $values)
    {
        return $this->configure('values', $values);
    }

    /** @return array */
    public function getValues()
    {
        return $this->getParameter('values') ?? [];
    }

    /** @return list<callable|Validator> */
    public function getValidators()
    {
        return [...parent::getValidators(), new EnumValidator()];
    }
}
