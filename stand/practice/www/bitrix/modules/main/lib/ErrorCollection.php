<?php

namespace Bitrix\Main;

use Bitrix\Main\Type\Dictionary;
use Practice\Partial;

class ErrorCollection extends Dictionary
{
    use Partial;

    /** @return void */
    public function add(array $errors)
    {
        array_map($this->setError(...), $errors);
    }

    /** @return void */
    public function setError(Error $error)
    {
        $this->values[] = $error;
    }

    /** @return Error|null */
    public function getErrorByCode(mixed $code)
    {
        return current(array_filter($this->values, static fn (Error $item): bool => $item->getCode() == $code)) ?: null;
    }
}
