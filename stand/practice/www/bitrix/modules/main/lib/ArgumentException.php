<?php

namespace Bitrix\Main;

class ArgumentException extends SystemException
{
    public function __construct(mixed $message = '', protected mixed $parameter = '', ?\Throwable $previous = null)
    {
        parent::__construct($message, 100, previous: $previous);
    }

    public function getParameter(): mixed
    {
        return $this->parameter;
    }
}
