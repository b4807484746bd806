<?php

namespace Bitrix\Main\ORM\Query\Filter\Expression;

/** Marks a condition's value as a field name. */
class ColumnExpression
{
    public function __construct(public readonly string $definition)
    {
    }
}
