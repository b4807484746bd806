<?php

namespace Bitrix\Main\ORM\Fields;

class TextField extends StringField
{
    /** @return $this */
    public function configureLong(mixed $long = true)
    {
        return $this->configure('long', $long);
    }

    /** @return mixed */
    public function cast(mixed $value)
    {
        return is_scalar($value) ? (string) $value : $value;
    }

    public function getColumnType(): string
    {
        return $this->getParameter('long') ? 'longtext' : 'text';
    }
}
