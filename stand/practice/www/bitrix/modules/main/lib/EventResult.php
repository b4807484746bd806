<?php

namespace Bitrix\Main;

use Practice\Partial;

class EventResult
{
    use Partial;

    public const UNDEFINED = 0;
    public const SUCCESS = 1;
    public const ERROR = 2;

    public function __construct(
        protected mixed $type,
        protected mixed $parameters = null,
        protected mixed $moduleId = null,
    ) {
    }

    /** @return int */
    public function getType()
    {
        return $this->type;
    }

    /** @return mixed */
    public function getParameters()
    {
        return $this->parameters;
    }
}
