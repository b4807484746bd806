<?php

use Practice\Partial;

class CApplicationException
{
    use Partial;

    public function __construct(public mixed $msg = '', public mixed $id = false)
    {
    }

    /** @return string */
    public function GetString()
    {
        return (string) $this->msg;
    }

    /** @return mixed */
    public function GetID()
    {
        return $this->id;
    }

    public function __toString(): string
    {
        return $this->GetString();
    }
}
