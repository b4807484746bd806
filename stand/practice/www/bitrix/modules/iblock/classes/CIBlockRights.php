<?php

use Practice\Partial;

class CIBlockRights
{
    use Partial;

    public const PUBLIC_READ = 'R';
    public const EDIT_ACCESS = 'W';
    public const FULL_ACCESS = 'X';
}
