<?php

namespace Practice\Orm;

use Bitrix\Main\ORM\Fields;
use Practice\Gaps;

/** Creates ORM fields from map entries, type names and column definitions. */
final class FieldFactory
{
    private const CLASSES = [
        'integer' => Fields\IntegerField::class, 'float' => Fields\FloatField::class,
        'decimal' => Fields\DecimalField::class, 'string' => Fields\StringField::class,
        'text' => Fields\TextField::class, 'date' => Fields\DateField::class,
        'datetime' => Fields\DatetimeField::class, 'boolean' => Fields\BooleanField::class,
        'enum' => Fields\EnumField::class,
    ];

    /** A map entry is a field or, in the legacy format, an array keyed by the field's name. */
    public static function fromMapEntry(int|string|null $name, array|Fields\Field $entry): Fields\Field
    {
        if ($entry instanceof Fields\Field) {
            return $entry;
        }
        $type = $entry['data_type'] ?? '';
        $expression = $entry['expression'] ?? null;
        return match (true) {
            isset($entry['reference']) => new Fields\Relations\Reference($name, $type, $entry['reference'], $entry),
            $expression !== null => new Fields\ExpressionField($name, array_shift($expression), $expression, $entry),
            default => self::fromType($type, $name, $entry),
        };
    }

    /** @param string $type a type name such as `integer`, or a field class */
    public static function fromType(string $type, string $name, array $settings = []): Fields\ScalarField
    {
        $class = self::CLASSES[strtolower($type)] ?? $type;
        return is_subclass_of($class, Fields\ScalarField::class)
            ? new $class($name, $settings)
            : Gaps::stop('the type "{type}" of the ORM field {name}', type: $type, name: $name);
    }

    /** @param array<string, ?string> $column a row of SHOW COLUMNS */
    public static function fromColumn(array $column): Fields\ScalarField
    {
        $isFlag = $column['Type'] === 'char(1)' && in_array($column['Default'], ['Y', 'N'], true);
        $type = match (strtok($column['Type'], '( ')) {
            'int', 'tinyint', 'smallint', 'mediumint', 'bigint' => 'integer',
            'float', 'double', 'decimal' => 'float',
            'datetime', 'timestamp' => 'datetime',
            'date' => 'date',
            'text', 'mediumtext', 'longtext' => 'text',
            default => $isFlag ? 'boolean' : 'string',
        };
        return self::fromType($type, $column['Field'], [
            'primary' => $column['Key'] === 'PRI',
            'autocomplete' => $column['Extra'] === 'auto_increment',
            'nullable' => $column['Null'] === 'YES',
            'required' => $column['Null'] === 'NO' && $column['Default'] === null && $column['Extra'] === '',
            'values' => ['N', 'Y'],
        ]);
    }
}
