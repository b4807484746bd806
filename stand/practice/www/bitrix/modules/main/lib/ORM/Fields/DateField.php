<?php

namespace Bitrix\Main\ORM\Fields;

use Bitrix\Main\ORM\Fields\Validators\DateValidator;
use Bitrix\Main\ORM\Fields\Validators\Validator;
use Bitrix\Main\Type\Date;

class DateField extends ScalarField
{
    /** @return $this */
    public function configureFormat(mixed $format)
    {
        return $this->configure('format', $format);
    }

    /** @return $this */
    public function configureDefaultValueNow()
    {
        return $this->configure('default_value', fn (): Date => $this->dateOf(null));
    }

    /** @return list<callable|Validator> */
    public function getValidators()
    {
        return [...parent::getValidators(), new DateValidator()];
    }

    /** @return Date|null */
    public function convertValueFromDb(mixed $value)
    {
        return (int) $value === 0 ? null : $this->dateOf(substr($value, 0, 10), 'Y-m-d');
    }

    /** @return string */
    public function convertValueToDb(mixed $value)
    {
        $date = $value instanceof Date || !$value ? $value : $this->dateOf($value, $this->getParameter('format'));
        return parent::convertValueToDb($date ?: null);
    }

    public function getColumnType(): string
    {
        return 'date';
    }

    protected function dateOf(?string $text, ?string $format = null): Date
    {
        return new Date($text, $format);
    }
}
