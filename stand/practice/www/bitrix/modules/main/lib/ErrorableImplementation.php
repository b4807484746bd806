<?php

namespace Bitrix\Main;

trait ErrorableImplementation
{
    /** @var ErrorCollection */
    protected $errorCollection;

    /** @return bool */
    public function hasErrors()
    {
        return $this->getErrors() !== [];
    }

    /** @return list<Error> */
    public function getErrors()
    {
        return $this->errorCollection?->toArray() ?? [];
    }

    /** @return Error|null */
    public function getErrorByCode(mixed $code)
    {
        return $this->errorCollection?->getErrorByCode($code);
    }
}
