<?php

namespace Bitrix\Main\Data;

use Practice\Partial;

/** Code can hold this object on the practice portal; calling it needs a real one. */
class CacheEngineFiles implements CacheEngineInterface
{
    use Partial;
}
