<?php

namespace Bitrix\Main;

use Bitrix\Main\Web\Cookie;
use Practice\Partial;

/** Stores headers and cookies without sending them, since the stand has no browser. */
class HttpResponse
{
    use Partial;

    /** @var array<string, Cookie> */
    private array $cookies = [];

    public function addHeader(string $name, mixed $value = ''): static
    {
        header($value === '' ? $name : "$name: $value", false);
        return $this;
    }

    public function addCookie(Cookie $cookie): static
    {
        $this->cookies[$cookie->getName()] = $cookie;
        return $this;
    }

    /** @return list<Cookie> */
    public function getCookies(): array
    {
        return array_values($this->cookies);
    }
}
