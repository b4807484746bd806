<?php

namespace Bitrix\Main\Data;

interface CacheEngineInterface
{
}
