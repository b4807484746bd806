<?php

namespace Bitrix\Main\ORM\Fields;

use Bitrix\Main\Type\Date;
use Bitrix\Main\Type\DateTime;

class DatetimeField extends DateField
{
    /** @return $this every user of the practice portal is in the server's time zone */
    public function configureUseTimezone(mixed $use = true)
    {
        return $this->configure('useTimezone', $use);
    }

    /** @return DateTime|null */
    public function convertValueFromDb(mixed $value)
    {
        return (int) $value === 0 ? null : $this->dateOf(substr("$value 00:00:00", 0, 19), 'Y-m-d H:i:s');
    }

    public function getColumnType(): string
    {
        return 'datetime';
    }

    protected function dateOf(?string $text, ?string $format = null): Date
    {
        return new DateTime($text, $format);
    }
}
