<?php

namespace Bitrix\Main\Type;

use Practice\Partial;

class ParameterDictionary extends Dictionary
{
    use Partial;

    /** @return mixed the value before a filter; this portal has none */
    public function getRaw(mixed $name)
    {
        return $this->get($name);
    }
}
