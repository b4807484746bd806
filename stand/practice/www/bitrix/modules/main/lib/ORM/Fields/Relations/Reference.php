<?php

namespace Bitrix\Main\ORM\Fields\Relations;

use Bitrix\Main\ORM\Fields\IntegerField;
use Bitrix\Main\ORM\Query\Filter\ConditionTree;
use Practice\Orm\ArrayFilter;
use Practice\Orm\Column;

class Reference extends Relation
{
    /**
     * @param string $name
     * @param array|ConditionTree $reference the condition, over `this.FIELD` and `ref.FIELD`
     * @param array $parameters
     */
    public function __construct($name, mixed $referenceEntity, protected $reference, $parameters = [])
    {
        parent::__construct($name, $parameters);
        $this->refEntity = $referenceEntity;
    }

    /** @return array|ConditionTree */
    public function getReference()
    {
        return $this->reference;
    }

    /** @return array{string, string}|null the local and remote fields, if the condition is a single equality */
    public function getKeyPair(): ?array
    {
        $paths = [];
        $recordPath = static function (string $path) use (&$paths): Column {
            $paths[strtok($path, '.')][] = strtok('');
            return new Column('x', new IntegerField($path));
        };
        $sql = $this->renderCondition($recordPath);
        return trim($sql, '()') === 'x = x' && isset($paths['this'], $paths['ref'])
            ? [$paths['this'][0], $paths['ref'][0]]
            : null;
    }

    /** @param \Closure(string): Column $column */
    public function renderCondition(\Closure $column): string
    {
        return is_array($this->reference)
            ? (new ArrayFilter($column, isJoin: true))->renderSql($this->reference)
            : $this->reference->renderSql($column);
    }
}
