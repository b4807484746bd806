<?php

namespace Practice;

/** For a class that has more methods on a real portal. */
trait Partial
{
    /** @return never not declared natively, since a module's subclass may override this method */
    public function __call(string $name, array $arguments)
    {
        self::stopAtMissingMethod($name);
    }

    /** @return never */
    public static function __callStatic(string $name, array $arguments)
    {
        self::stopAtMissingMethod($name);
    }

    private static function stopAtMissingMethod(string $name): never
    {
        Gaps::stop(self::class . "::$name");
    }
}
