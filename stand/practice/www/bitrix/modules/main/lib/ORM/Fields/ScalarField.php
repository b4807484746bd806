<?php

namespace Bitrix\Main\ORM\Fields;

use Bitrix\Main\Application;
use Practice\Gaps;

abstract class ScalarField extends Field
{
    /** @return $this */
    public function configurePrimary(mixed $value = true)
    {
        return $this->configure('primary', $value);
    }

    /** @return $this */
    public function configureAutocomplete(mixed $value = true)
    {
        return $this->configure('autocomplete', $value);
    }

    /** @return $this */
    public function configureRequired(mixed $value = true)
    {
        return $this->configure('required', $value);
    }

    /** @return $this */
    public function configureNullable(mixed $value = true)
    {
        return $this->configure('nullable', $value);
    }

    /** @return $this */
    public function configureUnique(mixed $value = true)
    {
        return $this->configure('unique', $value);
    }

    /** @return $this */
    public function configureColumnName(mixed $value)
    {
        return $this->configure('column_name', $value);
    }

    /** @return $this */
    public function configureDefaultValue(mixed $value)
    {
        return $this->configure('default_value', $value);
    }

    /** @return $this */
    public function configureSize(mixed $size)
    {
        return $this->configure('size', $size);
    }

    /** @return bool */
    public function isPrimary()
    {
        return (bool) $this->getParameter('primary');
    }

    /** @return bool */
    public function isAutocomplete()
    {
        return (bool) $this->getParameter('autocomplete');
    }

    /** @return bool */
    public function isRequired()
    {
        return (bool) $this->getParameter('required');
    }

    /** @return bool */
    public function isNullable()
    {
        return (bool) $this->getParameter('nullable');
    }

    /** @return bool */
    public function isUnique()
    {
        return (bool) $this->getParameter('unique');
    }

    /** @return string */
    public function getColumnName()
    {
        return $this->getParameter('column_name') ?? $this->name;
    }

    /** @return mixed */
    public function getDefaultValue(mixed $row = null)
    {
        $default = $this->getParameter('default_value');
        if (is_string($default) && is_callable($default)) {
            // The documentation allows a function's name, yet 'date' and 'link' are ordinary defaults.
            Gaps::stop('the default "{name}" of an ORM field, which also names a function', name: $default);
        }
        return is_callable($default) ? $default($row) : $default;
    }

    /** @return bool */
    public function isValueEmpty(mixed $value)
    {
        return $value === null || $value === '' || $value === false;
    }

    /** @return mixed the value as an object's getter gives it */
    public function cast(mixed $value)
    {
        return $value;
    }

    /** @return mixed */
    public function convertValueFromDb(mixed $value)
    {
        return $value;
    }

    /** @return string an SQL literal */
    public function convertValueToDb(mixed $value)
    {
        return Application::getConnection()->getSqlHelper()->convertToDbString($value);
    }

    /** The type of the column that holds the field. */
    public function getColumnType(): string
    {
        return 'varchar(255)';
    }
}
