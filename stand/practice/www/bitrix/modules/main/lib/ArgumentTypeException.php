<?php

namespace Bitrix\Main;

class ArgumentTypeException extends ArgumentException
{
    public function __construct(mixed $parameter, mixed $requiredType = '')
    {
        parent::__construct(rtrim("The argument '$parameter' has the wrong type. $requiredType"), $parameter);
    }
}
