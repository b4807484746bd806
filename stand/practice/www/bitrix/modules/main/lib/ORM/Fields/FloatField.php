<?php

namespace Bitrix\Main\ORM\Fields;

class FloatField extends ScalarField
{
    /** @return $this */
    public function configurePrecision(mixed $precision)
    {
        return $this->configure('precision', $precision);
    }

    /** @return $this */
    public function configureScale(mixed $scale)
    {
        return $this->configure('scale', $scale);
    }

    /** @return float */
    public function cast(mixed $value)
    {
        $scale = $this->getParameter('scale');
        return $scale === null ? (float) $value : round((float) $value, $scale);
    }

    /** @return string */
    public function convertValueToDb(mixed $value)
    {
        return var_export($this->cast($value), true);
    }

    public function getColumnType(): string
    {
        return 'double';
    }
}
