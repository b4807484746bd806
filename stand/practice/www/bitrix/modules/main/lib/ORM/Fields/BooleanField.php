<?php

namespace Bitrix\Main\ORM\Fields;

use Bitrix\Main\ORM\Fields\Validators\BooleanValidator;
use Bitrix\Main\ORM\Fields\Validators\Validator;

class BooleanField extends ScalarField
{
    /** @return $this */
    public function configureStorageValues(mixed $falseValue, mixed $trueValue)
    {
        return $this->configure('values', [$falseValue, $trueValue]);
    }

    /** @return $this */
    public function configureValues(mixed $falseValue, mixed $trueValue)
    {
        return $this->configureStorageValues($falseValue, $trueValue);
    }

    /** @return array{mixed, mixed} what stands for false and for true */
    public function getValues()
    {
        return array_values($this->getParameter('values') ?: [0, 1]);
    }

    /** @return list<callable|Validator> */
    public function getValidators()
    {
        return [...parent::getValidators(), new BooleanValidator()];
    }

    /** @return bool */
    public function isValueEmpty(mixed $value)
    {
        return $value === null || $value === '';
    }

    /** @return bool */
    public function booleanizeValue(mixed $value)
    {
        return is_bool($value) ? $value : (string) $value === (string) $this->getValues()[1];
    }

    /** @return bool */
    public function cast(mixed $value)
    {
        return $this->booleanizeValue($value);
    }

    /** @return string */
    public function convertValueToDb(mixed $value)
    {
        $stored = is_bool($value) ? $this->getValues()[(int) $value] : $value;
        return parent::convertValueToDb(is_bool($stored) ? (int) $stored : $stored);
    }

    public function getColumnType(): string
    {
        [$false, $true] = $this->getValues();
        return is_string($true) && !is_numeric($true) ? 'varchar(' . max(strlen($false), strlen($true)) . ')' : 'int';
    }
}
