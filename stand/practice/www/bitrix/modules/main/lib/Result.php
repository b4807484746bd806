<?php

namespace Bitrix\Main;

use Practice\Partial;

class Result
{
    use Partial;

    /** @var bool */
    protected $isSuccess = true;
    /** @var ErrorCollection */
    protected $errors;
    /** @var array */
    protected $data = [];

    public function __construct()
    {
        $this->errors = new ErrorCollection();
    }

    public function __clone(): void
    {
        $this->errors = clone $this->errors;
    }

    /** @return bool */
    public function isSuccess()
    {
        return $this->isSuccess;
    }

    /** @return $this */
    public function addError(Error $error)
    {
        $this->isSuccess = false;
        $this->errors[] = $error;
        return $this;
    }

    /** @return $this */
    public function addErrors(array $errors)
    {
        array_map($this->addError(...), $errors);
        return $this;
    }

    /** @return Error|null */
    public function getError()
    {
        return $this->getErrors()[0] ?? null;
    }

    /** @return list<Error> */
    public function getErrors()
    {
        return $this->errors->toArray();
    }

    /** @return ErrorCollection */
    public function getErrorCollection()
    {
        return $this->errors;
    }

    /** @return list<string> */
    public function getErrorMessages()
    {
        return array_map(static fn (Error $error): mixed => $error->getMessage(), $this->getErrors());
    }

    /** @return $this */
    public function setData(array $data)
    {
        $this->data = $data;
        return $this;
    }

    /** @return array */
    public function getData()
    {
        return $this->data;
    }
}
