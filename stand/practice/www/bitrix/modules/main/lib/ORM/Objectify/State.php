<?php

namespace Bitrix\Main\ORM\Objectify;

class State
{
    public const RAW = 0;
    public const ACTUAL = 1;
    public const CHANGED = 2;
    public const DELETED = 3;
}
