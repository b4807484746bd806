<?php

use Practice\Partial;

/** Tabs inside a tab. */
class CAdminViewTabControl extends CAdminTabControl
{
    use Partial;
}
