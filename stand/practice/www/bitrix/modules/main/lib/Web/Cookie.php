<?php

namespace Bitrix\Main\Web;

use Practice\Gaps;
use Practice\Partial;

class Cookie
{
    use Partial;

    public const SPREAD_SITES = 1;
    public const SPREAD_DOMAIN = 2;

    /** @var array<string, mixed> */
    private array $attributes;

    public function __construct(string $name, mixed $value, mixed $expires = null)
    {
        $this->attributes = ['name' => $name, 'value' => $value, 'expires' => $expires];
    }

    /** Each attribute has a getter and a setter. */
    public function __call(string $name, array $arguments): mixed
    {
        $accessor = '/^(get|set)(name|value|expires|domain|path|secure|httponly|samesite|spread)$/';
        preg_match($accessor, strtolower($name), $match) || Gaps::stop(self::class . "::$name");
        $match[1] === 'set' && $this->attributes[$match[2]] = $arguments[0];
        return $match[1] === 'set' ? $this : $this->attributes[$match[2]] ?? null;
    }
}
