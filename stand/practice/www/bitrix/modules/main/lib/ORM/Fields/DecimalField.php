<?php

namespace Bitrix\Main\ORM\Fields;

class DecimalField extends FloatField
{
    public function getColumnType(): string
    {
        return sprintf('decimal(%d, %d)', $this->getParameter('precision') ?? 18, $this->getParameter('scale'));
    }
}
