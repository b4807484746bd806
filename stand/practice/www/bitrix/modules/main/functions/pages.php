<?php

use Bitrix\Main\Context;
use Bitrix\Main\Localization\Loc;

/** Each process has a session of its own. */
function bitrix_sessid(): string
{
    static $id;
    return $id ??= bin2hex(random_bytes(16));
}

/** It reads the context's request, not $_REQUEST. */
function check_bitrix_sessid(string $name = 'sessid'): bool
{
    return Context::getCurrent()->getRequest()->get($name) === bitrix_sessid();
}

function bitrix_sessid_get(string $name = 'sessid'): string
{
    return "$name=" . bitrix_sessid();
}

function bitrix_sessid_post(string $name = 'sessid'): string
{
    return "<input type=\"hidden\" name=\"$name\" value=\"" . bitrix_sessid() . '">';
}

function GetMessage(mixed $code, mixed $replace = null): ?string
{
    return Loc::getMessage($code, $replace ?: null);
}

/** The messages are in the module's lang directory, and are also added to the global $MESS. */
function IncludeModuleLangFile(string $file, mixed $language = false, mixed $returnsThem = false): array|bool
{
    $module = preg_match('~^.*?/(bitrix|local)/modules/[^/]+~', $file, $match) ? $match[0] : null;
    $messages = Loc::loadLanguageFile($file, $language ?: null, is_dir("$module/lang") ? $module : null);
    $GLOBALS['MESS'] = $messages + ($GLOBALS['MESS'] ?? []);
    return $returnsThem ? $messages : true;
}

function htmlspecialcharsbx(mixed $text, int $flags = ENT_COMPAT, bool $doubleEncode = true): string
{
    return htmlspecialchars((string) $text, $flags, 'UTF-8', $doubleEncode);
}

function ShowError(mixed $message): void
{
    echo '<p class="errortext">', htmlspecialcharsbx($message), '</p>';
}

function ShowNote(mixed $message): void
{
    echo '<p class="notetext">', htmlspecialcharsbx($message), '</p>';
}

function LocalRedirect(string $url): never
{
    Practice\PageEvents::fireEvent('OnBeforeLocalRedirect', [&$url]);
    header("Location: $url");
    die();
}

function ConvertTimeStamp(mixed $timestamp = false, string $type = 'SHORT'): string
{
    return date($type === 'FULL' ? 'd.m.Y H:i:s' : 'd.m.Y', $timestamp ?: time());
}
