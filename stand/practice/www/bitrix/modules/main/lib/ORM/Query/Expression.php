<?php

namespace Bitrix\Main\ORM\Query;

use Bitrix\Main\ORM\Fields\ExpressionField;
use Practice\Gaps;

/** What `Query::expr()` gives: `count('ID')`, `max('PRICE')` and the like. */
class Expression
{
    private const FUNCTIONS = ['count', 'sum', 'min', 'avg', 'max', 'length', 'lower', 'upper', 'concat'];

    public function __construct(private readonly ?string $alias = null)
    {
    }

    public function __call(string $name, array $columns): ExpressionField
    {
        $placeholders = implode(', ', array_fill(0, count($columns), '%s'));
        return new ExpressionField($this->alias ?? strtoupper($name), match (true) {
            $name === 'countDistinct' => "COUNT(DISTINCT $placeholders)",
            in_array($name, self::FUNCTIONS, true) => "$name($placeholders)",
            default => Gaps::stop(self::class . "::$name"),
        }, $columns);
    }
}
