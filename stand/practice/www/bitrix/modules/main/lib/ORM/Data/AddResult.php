<?php

namespace Bitrix\Main\ORM\Data;

class AddResult extends Result
{
    /** @return void */
    public function setId(mixed $id)
    {
        $this->primary = ['ID' => $id];
    }
}
