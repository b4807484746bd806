<?php

use Practice\Partial;

/** Nothing can be put in the stack cache here, so there is nothing to clear. */
class CStackCacheManager
{
    use Partial;

    public function CleanAll(): void
    {
    }

    public function Clear(string $entity, mixed $id = false): void
    {
    }
}
