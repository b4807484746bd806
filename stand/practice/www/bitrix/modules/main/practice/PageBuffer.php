<?php

namespace Practice;

/** A page's output buffer, with placeholders that are substituted when the page ends. */
final class PageBuffer
{
    private static int $outerLevel = 0;
    /** @var array<string, callable> content callbacks by placeholder */
    private static array $deferred = [];

    public static function startBuffer(): void
    {
        self::$outerLevel = ob_get_level();
        ob_start();
    }

    public static function deferContent(callable $content): void
    {
        $placeholder = '<!--deferred ' . count(self::$deferred) . '-->';
        self::$deferred[$placeholder] = $content;
        echo $placeholder;
    }

    public static function restartBuffer(): void
    {
        self::$deferred = [];
        self::endBuffer();
        self::startBuffer();
    }

    public static function endBuffer(): string
    {
        $content = '';
        while (ob_get_level() > self::$outerLevel) {
            $content = ob_get_clean() . $content;
        }
        return strtr($content, array_map(static fn (callable $render): string => (string) $render(), self::$deferred));
    }
}
