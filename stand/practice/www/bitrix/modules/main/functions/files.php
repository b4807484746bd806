<?php

use Bitrix\Main\Data\Cache;
use Bitrix\Main\IO\Directory;

/** Creates the directories of a path; the last segment is a file name unless it has a trailing slash. */
function CheckDirPath(string $path): bool
{
    $directory = str_ends_with($path, '/') ? $path : dirname($path);
    return is_dir($directory) || mkdir($directory, BX_DIR_PERMISSIONS, true);
}

/** Overwrites by default, is not recursive by default, and silently ignores a missing source. */
function CopyDirFiles(
    string $path_from,
    string $path_to,
    mixed $ReWrite = true,
    mixed $Recursive = false,
    mixed $bDeleteAfterCopy = false,
): bool {
    if (is_file($path_from)) {
        if (CheckDirPath($path_to) && ($ReWrite || !file_exists($path_to)) && copy($path_from, $path_to)) {
            $bDeleteAfterCopy && unlink($path_from);
        }
    } elseif (is_dir($path_from) && !str_starts_with("$path_to/", "$path_from/")) {
        CheckDirPath("$path_to/");
        foreach ((new Directory($path_from))->getChildren() as $child) {
            if ($Recursive || $child->isFile()) {
                $target = "$path_to/{$child->getName()}";
                CopyDirFiles($child->getPath(), $target, $ReWrite, $Recursive, $bDeleteAfterCopy);
            }
        }
    }
    return true;
}

/** Top-level files only. */
function DeleteDirFiles(string $frDir, string $toDir, array $arExept = []): void
{
    foreach (array_diff(is_dir($frDir) ? scandir($frDir) : [], $arExept) as $name) {
        is_file("$toDir/$name") && unlink("$toDir/$name");
    }
}

/** The path is relative to the document root, so an absolute file system path deletes nothing. */
function DeleteDirFilesEx(string $path): bool
{
    return trim($path, '/') !== '' && (new Directory("$_SERVER[DOCUMENT_ROOT]/$path"))->delete();
}

function RewriteFile(string $path, string $content): bool
{
    return CheckDirPath($path) && file_put_contents($path, $content) !== false;
}

function getLocalPath(string $path): string|false
{
    $found = Bitrix\Main\Loader::getLocal($path);
    return $found ? substr($found, strlen(Bitrix\Main\Loader::getDocumentRoot())) : false;
}

function GetFileExtension(string $path): string
{
    return pathinfo($path, PATHINFO_EXTENSION);
}

function BXClearCache(mixed $full = false, string $initDir = ''): bool
{
    return Cache::clearCache($full, $initDir);
}

/** The file in the current language, else in English. */
function GetLangFileName(string $before, string $after, mixed $lang = false): string
{
    $localizedFile = $before . ($lang ?: LANGUAGE_ID) . $after;
    return is_file($localizedFile) ? $localizedFile : "{$before}en$after";
}

function AddMessage2Log(mixed $text, string $module = ''): void
{
    defined('LOG_FILENAME') && @file_put_contents(LOG_FILENAME, "$module\n" . print_r($text, true) . "\n", FILE_APPEND);
}
