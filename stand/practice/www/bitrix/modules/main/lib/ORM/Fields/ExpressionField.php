<?php

namespace Bitrix\Main\ORM\Fields;

class ExpressionField extends Field
{
    /**
     * @param string $name
     * @param string $expression SQL with a `%s` for each field of `$buildFrom`
     * @param list<string>|string|null $buildFrom
     * @param array $parameters
     */
    public function __construct($name, protected $expression, protected $buildFrom = null, $parameters = [])
    {
        parent::__construct($name, $parameters);
    }

    /** @return string */
    public function getExpression()
    {
        return $this->expression;
    }

    /** @return list<string|ExpressionField> */
    public function getBuildFrom()
    {
        return is_object($this->buildFrom) ? [$this->buildFrom] : (array) $this->buildFrom;
    }

    /** @return $this */
    public function configureValueType(mixed $class)
    {
        return $this->configure('data_type', $class);
    }

    /** @return bool whether the expression has an aggregate function outside a subquery */
    public function isAggregated()
    {
        $outer = preg_replace('/\(\s*SELECT\b((?:[^()]++|\((?1)\))*+)\)/i', '', $this->expression);
        return preg_match('/\b(COUNT|SUM|MIN|MAX|AVG|GROUP_CONCAT)\s*\(/i', $outer) === 1;
    }
}
