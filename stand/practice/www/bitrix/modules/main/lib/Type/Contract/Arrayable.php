<?php

namespace Bitrix\Main\Type\Contract;

interface Arrayable
{
    /** @return array */
    public function toArray();
}
