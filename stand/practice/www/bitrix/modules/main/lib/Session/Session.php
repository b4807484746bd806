<?php

namespace Bitrix\Main\Session;

use Practice\Partial;

/** The values of $_SESSION. The stand sends no cookie, so only a wizard's steps share them. */
class Session implements \ArrayAccess
{
    use Partial;

    public function has(string $name): bool
    {
        return isset($_SESSION[$name]);
    }

    public function get(string $name): mixed
    {
        return $_SESSION[$name] ?? null;
    }

    public function set(string $name, mixed $value): void
    {
        $_SESSION[$name] = $value;
    }

    public function remove(string $name): void
    {
        unset($_SESSION[$name]);
    }

    public function clear(): void
    {
        $_SESSION = [];
    }

    public function getId(): string
    {
        return md5(bitrix_sessid());
    }

    public function isStarted(): bool
    {
        return true;
    }

    public function offsetExists(mixed $offset): bool
    {
        return $this->has($offset);
    }

    /** By reference, so that `$session['a']['b'] = 1` is kept. */
    public function &offsetGet(mixed $offset): mixed
    {
        return $_SESSION[$offset];
    }

    public function offsetSet(mixed $offset, mixed $value): void
    {
        $this->set($offset, $value);
    }

    public function offsetUnset(mixed $offset): void
    {
        $this->remove($offset);
    }
}
