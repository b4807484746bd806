<?php

namespace Bitrix\UI\EntitySelector;

use Practice\Partial;

/** A module's provider can be declared. The dialog that would call it is a gap. */
abstract class BaseProvider
{
    use Partial;

    public function __construct()
    {
    }
}
