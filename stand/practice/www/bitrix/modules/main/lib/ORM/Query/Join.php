<?php

namespace Bitrix\Main\ORM\Query;

use Bitrix\Main\ORM\Query\Filter\ConditionTree;

class Join
{
    public const TYPE_INNER = 'INNER';
    public const TYPE_LEFT = 'LEFT';
    public const TYPE_LEFT_OUTER = 'LEFT OUTER';
    public const TYPE_RIGHT = 'RIGHT';

    public static function on(string ...$condition): ConditionTree
    {
        return (new ConditionTree())->whereColumn(...$condition);
    }
}
