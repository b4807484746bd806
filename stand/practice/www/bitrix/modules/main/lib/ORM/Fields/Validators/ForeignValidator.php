<?php

namespace Bitrix\Main\ORM\Fields\Validators;

use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\ORM\Query\Query;

class ForeignValidator extends Validator
{
    public function __construct(protected Field $reference, protected array $filter = [], mixed $errorPhrase = null)
    {
        parent::__construct($errorPhrase);
    }

    /** @return true|string */
    public function validate(mixed $value, mixed $primary, array $row, Field $field)
    {
        $name = $this->reference->getName();
        $query = (new Query($this->reference->getEntity()))->setFilter(["=$name" => $value] + $this->filter);
        return $query->setSelect([$name])->fetch() !== false ?: $this->getErrorMessage($value, $field);
    }
}
