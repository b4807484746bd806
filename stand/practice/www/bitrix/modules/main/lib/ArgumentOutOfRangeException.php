<?php

namespace Bitrix\Main;

class ArgumentOutOfRangeException extends ArgumentException
{
    public function __construct(mixed $parameter, mixed $lowerLimit = null, mixed $upperLimit = null)
    {
        parent::__construct("The value of the argument '$parameter' is out of range.", $parameter);
    }
}
