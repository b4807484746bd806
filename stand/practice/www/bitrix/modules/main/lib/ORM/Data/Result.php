<?php

namespace Bitrix\Main\ORM\Data;

class Result extends \Bitrix\Main\Result
{
    /** @var array<string, mixed> */
    protected $primary = [];

    /** @return void */
    public function setPrimary(mixed $primary)
    {
        $this->primary = $primary;
    }

    /** @return array<string, mixed> */
    public function getPrimary()
    {
        return $this->primary;
    }

    /** @return mixed the whole key, if it has several fields */
    public function getId()
    {
        return count($this->primary) > 1 ? $this->primary : array_values($this->primary)[0] ?? null;
    }
}
