<?php

namespace Bitrix\Main\ORM\Fields;

class IntegerField extends ScalarField
{
    /** @return int */
    public function cast(mixed $value)
    {
        return (int) $value;
    }

    /** @return string */
    public function convertValueToDb(mixed $value)
    {
        return (string) (int) $value;
    }

    /** The documentation gives the size in bits, and modules give it in bytes. */
    public function getColumnType(): string
    {
        return in_array($this->getParameter('size'), [8, 64]) ? 'bigint' : 'int';
    }
}
