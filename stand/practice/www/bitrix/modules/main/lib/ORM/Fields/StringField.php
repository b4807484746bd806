<?php

namespace Bitrix\Main\ORM\Fields;

use Bitrix\Main\ORM\Fields\Validators\LengthValidator;
use Bitrix\Main\ORM\Fields\Validators\RegExpValidator;
use Bitrix\Main\ORM\Fields\Validators\Validator;

class StringField extends ScalarField
{
    /** @return $this */
    public function configureFormat(mixed $format)
    {
        return $this->configure('format', $format);
    }

    /** @return int|null */
    public function getSize()
    {
        return $this->getParameter('size');
    }

    /** @return list<callable|Validator> */
    public function getValidators()
    {
        $format = $this->getParameter('format');
        return [...parent::getValidators(), ...($format ? [new RegExpValidator($format)] : [])];
    }

    /** @return string */
    public function cast(mixed $value)
    {
        return (string) $value;
    }

    public function getColumnType(): string
    {
        $limit = static fn (mixed $check): ?int => $check instanceof LengthValidator ? $check->getMax() : null;
        $size = current(array_filter([$this->getSize(), ...array_map($limit, $this->getValidators())])) ?: 255;
        return "varchar($size)";
    }
}
