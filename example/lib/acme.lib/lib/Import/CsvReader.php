<?php

declare(strict_types=1);

namespace Acme\Lib\Import;

use Generator;

final class CsvReader
{
    public const SEMICOLON = ';';
    public const COMMA = ',';

    /** @param string $path путь от корня сайта */
    public function __construct(private readonly string $path, private readonly string $separator = self::SEMICOLON)
    {
    }

    /** @return Generator<int, array<string, string>> номер записи => значения по заголовкам */
    public function rows(): Generator
    {
        $fullPath = $_SERVER['DOCUMENT_ROOT'] . $this->path;
        $file = is_file($fullPath) ? fopen($fullPath, 'r') : false;
        if ($file === false) {
            throw new ImportException("Нет файла $this->path");
        }
        try {
            $header = $this->nextRecord($file) ?? [];
            for ($number = 2; ($cells = $this->nextRecord($file)) !== null; $number++) {
                if ($cells === ['']) {
                    continue;
                }
                if (count($cells) !== count($header)) {
                    throw new ImportException("Запись $number: число столбцов не совпадает с заголовком");
                }
                yield $number => array_combine($header, $cells);
            }
        } finally {
            fclose($file);
        }
    }

    /**
     * @param resource $file
     * @return list<string>|null
     */
    private function nextRecord(mixed $file): ?array
    {
        $cells = fgetcsv($file, null, $this->separator, '"', '');

        return $cells === false ? null : array_map(self::clean(...), $cells);
    }

    /** Excel сохраняет CSV в windows-1251 или в UTF-8 с BOM. */
    private static function clean(?string $cell): string
    {
        $text = (string) $cell;
        if (!mb_check_encoding($text, 'UTF-8')) {
            $text = mb_convert_encoding($text, 'UTF-8', 'Windows-1251');
        }

        return trim(str_replace("\u{FEFF}", '', $text));
    }
}
