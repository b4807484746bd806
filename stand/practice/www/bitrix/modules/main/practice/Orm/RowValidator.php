<?php

namespace Practice\Orm;

use Bitrix\Main\DB\SqlExpression;
use Bitrix\Main\ORM\Entity;
use Bitrix\Main\ORM\EntityError;
use Bitrix\Main\ORM\Fields\FieldError;
use Bitrix\Main\ORM\Fields\ScalarField;
use Practice\Callbacks;

/** Checks required fields and runs validators. */
final class RowValidator
{
    /** @return list<EntityError> */
    public static function validateRow(Entity $entity, mixed $primary, array $row, bool $isNew): array
    {
        $errors = [];
        foreach ($entity->getFields() as $name => $field) {
            $isProvided = array_key_exists($name, $row);
            if (!$field instanceof ScalarField || !($isProvided || $isNew)) {
                continue;
            }
            $value = $row[$name] ?? null;
            if ($field->isRequired() && !$field->isAutocomplete() && $field->isValueEmpty($value)) {
                $message = "The required field \"{$field->getTitle()}\" is empty.";
                $errors[] = new FieldError($field, $message, FieldError::EMPTY_REQUIRED);
            } elseif ($isProvided && !$value instanceof SqlExpression && !($value === null && $field->isNullable())) {
                $errors[] = self::findFirstError($field, $value, $primary, $row);
            }
        }
        return array_values(array_filter($errors));
    }

    private static function findFirstError(ScalarField $field, mixed $value, mixed $primary, array $row): ?EntityError
    {
        foreach ($field->getValidators() as $validator) {
            $validate = is_callable($validator) ? $validator : $validator->validate(...);
            $validationResult = Callbacks::invokeCallback($validate, $value, $primary, $row, $field);
            if ($validationResult !== true) {
                return $validationResult instanceof EntityError
                    ? $validationResult
                    : new FieldError($field, $validationResult, FieldError::INVALID_VALUE);
            }
        }
        return null;
    }
}
