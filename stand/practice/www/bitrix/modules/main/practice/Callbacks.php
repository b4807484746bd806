<?php

namespace Practice;

final class Callbacks
{
    /** Passes all arguments to a module's callback. A built-in function, such as `trim`, receives only `$value`. */
    public static function invokeCallback(callable $callback, mixed $value, mixed ...$extraArguments): mixed
    {
        $isBuiltIn = (new \ReflectionFunction($callback(...)))->isInternal();
        return $isBuiltIn ? $callback($value) : $callback($value, ...$extraArguments);
    }

    /** Fires a legacy event, whose handlers take arguments. Returns false if an OnBefore handler returns false. */
    public static function fireEvent(string $module, string $event, array $arguments): bool
    {
        foreach (GetModuleEvents($module, $event, true) as $handler) {
            if (ExecuteModuleEventEx($handler, $arguments) === false && stripos($event, 'OnBefore') === 0) {
                return false;
            }
        }
        return true;
    }
}
