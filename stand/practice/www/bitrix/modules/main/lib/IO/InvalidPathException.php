<?php

namespace Bitrix\Main\IO;

class InvalidPathException extends IoException
{
    public function __construct(mixed $path)
    {
        parent::__construct("Path '$path' is invalid.");
    }
}
