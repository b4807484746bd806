<?php

namespace Bitrix\Main\Type;

use Bitrix\Main\ObjectException;
use Practice\Partial;

class Date
{
    use Partial;

    protected const FORMAT = 'd.m.Y';

    protected \DateTime $value;

    public function __construct(?string $date = null, ?string $format = null)
    {
        $parsed = $date ? false : new \DateTime();
        // In the site's format, the seconds or the whole time may be left out.
        foreach ($format ? [$format] : ['d.m.Y H:i:s', 'd.m.Y H:i', 'd.m.Y'] as $shape) {
            $parsed = $parsed ?: self::parseStrictly($date, $shape);
        }
        $this->value = $parsed ?: throw new ObjectException("Incorrect date: $date");
        $this instanceof DateTime || $this->value->setTime(0, 0);
    }

    public static function createFromTimestamp(int $timestamp): static
    {
        return new static(date('d.m.Y H:i:s', $timestamp));
    }

    public static function createFromPhp(\DateTimeInterface $datetime): static
    {
        return static::createFromTimestamp($datetime->getTimestamp());
    }

    /** Takes "1 day" as well as "1D", "-T2H" and "P1D". */
    public function add(string $interval): static
    {
        if (preg_match('/^(-?)P?((?:\d+[YMWD])*(?:T(?:\d+[HMS])+)?)$/i', $interval, $match)) {
            $period = new \DateInterval('P' . strtoupper($match[2]));
            $match[1] ? $this->value->sub($period) : $this->value->add($period);
        } else {
            $this->value->modify($interval);
        }
        return $this;
    }

    public function format(string $format): string
    {
        return $this->value->format($format);
    }

    public function getTimestamp(): int
    {
        return $this->value->getTimestamp();
    }

    public function toString(): string
    {
        return $this->format(static::FORMAT);
    }

    public function __toString(): string
    {
        return $this->toString();
    }

    public function __clone(): void
    {
        $this->value = clone $this->value;
    }

    public static function isCorrect(string $time, ?string $format = null): bool
    {
        return $time !== '' && static::tryParse($time, $format) !== null;
    }

    public static function tryParse(?string $timeString, ?string $format = null): ?static
    {
        try {
            return $timeString ? new static($timeString, $format) : null;
        } catch (ObjectException) {
            return null;
        }
    }

    /** The site's format has DD.MM.YYYY where PHP's has d.m.Y. */
    public static function convertFormatToPhp(string $format): string
    {
        return strtr($format, ['YYYY' => 'Y', 'MM' => 'm', 'DD' => 'd', 'HH' => 'H', 'MI' => 'i', 'SS' => 's']);
    }

    public static function getFormat(): string
    {
        return static::FORMAT;
    }

    public function setDate(int $year, int $month, int $day): static
    {
        $this->value->setDate($year, $month, $day);
        return $this;
    }

    public function getDiff(self $time): \DateInterval
    {
        return $time->value->diff($this->value);
    }

    /** PHP parses 31 February as a date in March, with only a warning. */
    private static function parseStrictly(string $text, string $format): \DateTime|false
    {
        $parsed = \DateTime::createFromFormat("!$format", $text);
        return empty(\DateTime::getLastErrors()['warning_count']) ? $parsed : false;
    }
}
