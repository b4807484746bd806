<?php

namespace Bitrix\Main;

class ObjectPropertyException extends ArgumentException
{
    public function __construct(mixed $parameter = '', ?\Throwable $previous = null)
    {
        parent::__construct("Object property \"$parameter\" not found.", $parameter, $previous);
    }
}
