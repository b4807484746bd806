<?php

namespace Practice;

/** For a legacy class whose methods return false and store the reason in LAST_ERROR. */
trait LastError
{
    /** @var string */
    public $LAST_ERROR = '';

    public function getLastError(): string
    {
        return $this->LAST_ERROR;
    }

    /** Returns whether any error occurred. `$errorFlags` maps each error message to whether it applies. */
    private function recordErrors(array $errorFlags): bool
    {
        $this->LAST_ERROR = implode('<br>', array_keys(array_filter($errorFlags)));
        return $this->LAST_ERROR !== '';
    }

    /** A handler vetoes by returning false, and passes its reason to ThrowException. */
    private function isVetoed(string $module, string $event, array &$fields): bool
    {
        $isVetoed = !Callbacks::fireEvent($module, $event, [&$fields]);
        return $this->recordErrors(
            [(string) ($GLOBALS['APPLICATION']->GetException() ?: 'Unknown error.') => $isVetoed],
        );
    }
}
