<?php

namespace Bitrix\Main;

use Practice\Partial;

// The classes that modules extend leave return types out, as the real ones do: an override may not have one.
class Error
{
    use Partial;

    public function __construct(protected mixed $message, protected mixed $code = 0, protected mixed $customData = null)
    {
    }

    /** @return string */
    public function getMessage()
    {
        return $this->message;
    }

    /** @return int|string */
    public function getCode()
    {
        return $this->code;
    }

    /** @return mixed */
    public function getCustomData()
    {
        return $this->customData;
    }

    public function __toString(): string
    {
        return (string) $this->message;
    }
}
