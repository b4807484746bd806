<?php

class CAdminException extends CApplicationException
{
    /** @param list<array{id?: string, text: string}> $messages */
    public function __construct(public mixed $messages, mixed $id = false)
    {
        parent::__construct(implode('<br>', array_column($messages, 'text')), $id);
    }
}
