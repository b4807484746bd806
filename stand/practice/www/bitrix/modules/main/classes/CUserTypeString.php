<?php

use Practice\Partial;

/** A module's own type may extend it. What it would inherit is a gap. */
class CUserTypeString
{
    use Partial;
}
