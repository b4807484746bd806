<?php

namespace Bitrix\Main\ORM;

class EventResult extends \Bitrix\Main\EventResult
{
    private array $modified = [];
    private array $unset = [];
    private array $errors = [];

    public function __construct()
    {
        parent::__construct(self::SUCCESS);
    }

    public function addError(EntityError $error): void
    {
        $this->setErrors([...$this->errors, $error]);
    }

    public function setErrors(array $errors): void
    {
        [$this->errors, $this->type] = [array_values($errors), self::ERROR];
    }

    public function getErrors(): array
    {
        return $this->errors;
    }

    public function modifyFields(array $fields): void
    {
        $this->modified = $fields;
    }

    public function getModified(): array
    {
        return $this->modified;
    }

    public function unsetFields(array $fields): void
    {
        $this->unset = $fields;
    }

    public function unsetField(string $fieldName): void
    {
        $this->unset[] = $fieldName;
    }

    public function getUnset(): array
    {
        return $this->unset;
    }
}
