<?php

namespace Bitrix\Main\Type;

class DateTime extends Date
{
    protected const FORMAT = 'd.m.Y H:i:s';

    public function setTime(int $hour, int $minute, int $second = 0): static
    {
        $this->value->setTime($hour, $minute, $second);
        return $this;
    }

    /** Every user of the practice portal is in the server's time zone. */
    public static function createFromUserTime(?string $timeString): static
    {
        return new static($timeString);
    }

    public function toUserTime(): static
    {
        return $this;
    }

    public function setTimeZone(\DateTimeZone $timezone): static
    {
        $this->value->setTimezone($timezone);
        return $this;
    }
}
