<?php

use Bitrix\Main\Loader;
use Practice\Gaps;
use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

/** Files in upload, each with its row in b_file. Images are not resized. */
class CFile
{
    use Partial;

    public static function MakeFileArray(mixed $path): ?array
    {
        is_string($path) && preg_match('~^\w+://~', $path) && Gaps::stop('an address in CFile::MakeFileArray');
        $path = is_numeric($path) ? self::GetPath($path) : $path;
        $file = current(array_filter(["$path", Loader::getDocumentRoot() . "/$path"], 'is_file'));
        $type = $file ? @getimagesize($file)['mime'] ?? 'application/octet-stream' : null;
        return $file
            ? ['name' => basename($file), 'size' => filesize($file), 'tmp_name' => $file, 'type' => $type]
            : null;
    }

    public static function SaveFile(mixed $arFile, string $strSavePath): int|false
    {
        empty($arFile['old_file']) || self::Delete($arFile['old_file']);
        $source = $arFile['tmp_name'] ?? '';
        if (empty($arFile['name']) || !(isset($arFile['content']) || is_file($source))) {
            return false;
        }
        $content = $arFile['content'] ?? file_get_contents($source);
        [$width, $height] = @getimagesizefromstring($content) ?: [0, 0];
        $row = [
            'MODULE_ID' => $arFile['MODULE_ID'] ?? '', 'WIDTH' => $width, 'HEIGHT' => $height,
            'FILE_SIZE' => strlen($content), 'CONTENT_TYPE' => $arFile['type'] ?? '',
            'SUBDIR' => trim($strSavePath, '/') . '/' . bin2hex(random_bytes(8)),
            'FILE_NAME' => basename($arFile['name']),
            'ORIGINAL_NAME' => $arFile['name'], 'DESCRIPTION' => $arFile['description'] ?? '',
        ];
        RewriteFile(Loader::getDocumentRoot() . self::GetFileSRC($row), $content);
        return Rows::insertRow('b_file', $row);
    }

    public static function GetFileSRC(array $file): string
    {
        return "/upload/$file[SUBDIR]/$file[FILE_NAME]";
    }

    public static function GetFileArray(mixed $id): array|false
    {
        $file = (new LegacyTable('b_file'))->findRow((int) $id);
        return $file ? $file + ['SRC' => self::GetFileSRC($file)] : false;
    }

    public static function GetByID(mixed $id): CDBResult
    {
        return new CDBResult(array_filter([self::GetFileArray($id)]));
    }

    public static function GetList(mixed $arOrder = [], mixed $arFilter = []): CDBResult
    {
        return new CDBResult((new LegacyTable('b_file'))->findRows($arFilter, $arOrder));
    }

    public static function GetPath(mixed $id): ?string
    {
        return self::GetFileArray($id)['SRC'] ?? null;
    }

    /** Also deletes the directories that become empty. */
    public static function Delete(mixed $id): void
    {
        $file = self::GetFileArray($id);
        if ($file) {
            @unlink(Loader::getDocumentRoot() . $file['SRC']);
            for ($directory = $file['SUBDIR']; strlen($directory) > 1; $directory = dirname($directory)) {
                @rmdir(Loader::getDocumentRoot() . "/upload/$directory");
            }
            Rows::deleteRows('b_file', ['ID' => $file['ID']]);
        }
    }
}
