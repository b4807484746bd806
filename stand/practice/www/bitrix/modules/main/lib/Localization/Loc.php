<?php

namespace Bitrix\Main\Localization;

use Practice\Partial;

class Loc
{
    use Partial;

    /** @var array<string, array<string, string>> by language */
    private static array $messages = [];
    /** @var array<string, true> the files whose messages were asked for */
    private static array $files = [];

    /** Like the real one, it also finds the messages of the file that calls it. */
    public static function getMessage(mixed $code, ?array $replace = null, ?string $language = null): ?string
    {
        $language = $language ?: LANGUAGE_ID;
        if (!isset(self::$messages[$language][$code])) {
            $callers = array_column(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, 2), 'file');
            $others = $language === LANGUAGE_ID ? [] : array_keys(self::$files);
            foreach ([...$others, ...$callers, dirname(__DIR__, 2) . '/options.php'] as $file) {
                isset(self::$messages[$language][$code]) || self::loadLanguageFile($file, $language);
            }
        }
        $message = self::$messages[$language][$code] ?? $GLOBALS['MESS'][$code] ?? null;
        return $message === null ? null : strtr($message, $replace ?? []);
    }

    public static function loadMessages(string $file): void
    {
        self::$files[$file] = true;
        self::loadLanguageFile($file);
    }

    /** @param string|null $root the directory that contains `lang`; by default the file's nearest such ancestor */
    public static function loadLanguageFile(string $file, ?string $language = null, ?string $root = null): array
    {
        $MESS = [];
        $language = $language ?: LANGUAGE_ID;
        $directory = $root ?? dirname($file);
        while (dirname($directory) !== $directory && !is_dir("$directory/lang")) {
            $directory = dirname($directory);
        }
        foreach (array_unique(['en', $language]) as $code) {
            $translation = "$directory/lang/$code" . substr($file, strlen($directory));
            is_file($translation) && include $translation;
        }
        self::$messages[$language] = $MESS + (self::$messages[$language] ?? []);
        return $MESS;
    }

    public static function getCurrentLang(): string
    {
        return LANGUAGE_ID;
    }
}
