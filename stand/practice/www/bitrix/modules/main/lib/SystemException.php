<?php

namespace Bitrix\Main;

class SystemException extends \Exception
{
    public function __construct(
        mixed $message = '',
        mixed $code = 0,
        mixed $file = '',
        mixed $line = 0,
        ?\Throwable $previous = null,
    ) {
        parent::__construct((string) $message, (int) $code, $previous);
    }
}
