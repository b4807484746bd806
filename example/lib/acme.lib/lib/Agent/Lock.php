<?php

declare(strict_types=1);

namespace Acme\Lib\Agent;

use RuntimeException;

/** Блокировка на flock: система снимает её сама, даже если процесс убит. */
final class Lock
{
    /** Выполняет $work и возвращает true; если имя занято другим процессом, сразу возвращает false. */
    public static function guard(string $name, callable $work): bool
    {
        $path = sys_get_temp_dir() . '/acme-' . md5($name) . '.lock';
        $file = fopen($path, 'c') ?: throw new RuntimeException("Не удалось открыть $path");
        try {
            if (!flock($file, LOCK_EX | LOCK_NB)) {
                return false;
            }
            $work();

            return true;
        } finally {
            fclose($file);
        }
    }
}
