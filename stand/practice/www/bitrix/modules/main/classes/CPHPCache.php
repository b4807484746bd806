<?php

use Bitrix\Main\Data\Cache;
use Practice\Partial;

class CPHPCache extends Cache
{
    use Partial;
}
