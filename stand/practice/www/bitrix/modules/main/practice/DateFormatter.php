<?php

namespace Practice;

/** Implements FormatDate: the format characters of PHP's date(), with month and day names in the site's language. */
final class DateFormatter
{
    private const LOCALIZED_NAMES = [
        'F' => 'января февраля марта апреля мая июня июля августа сентября октября ноября декабря',
        'f' => 'Январь Февраль Март Апрель Май Июнь Июль Август Сентябрь Октябрь Ноябрь Декабрь',
        'M' => 'янв фев мар апр мая июн июл авг сен окт ноя дек',
        'l' => 'Понедельник Вторник Среда Четверг Пятница Суббота Воскресенье',
        'D' => 'Пн Вт Ср Чт Пт Сб Вс',
    ];
    private const SITE_FORMATS = ['SHORT' => 'd.m.Y', 'FULL' => 'd.m.Y H:i:s'];

    public static function formatDate(mixed $format, int $time): string
    {
        if (!is_string($format) || preg_match('/[xXQ^]|ago|diff|today|yesterday|tomm?orow/', $format)) {
            Gaps::stop('a format of FormatDate that depends on the present time');
        }
        $localizeName = static function (array $match) use ($time): string {
            $number = (int) date(in_array($match[0], ['l', 'D'], true) ? 'N' : 'n', $time);
            return isset(self::LOCALIZED_NAMES[$match[0]])
                ? explode(' ', self::LOCALIZED_NAMES[$match[0]])[$number - 1]
                : $match[0];
        };
        return date(
            preg_replace_callback('/\\\\.|[FfMlD]/', $localizeName, self::SITE_FORMATS[$format] ?? $format),
            $time,
        );
    }
}
