<?php

namespace Bitrix\Main\DI;

use Bitrix\Main\ObjectNotFoundException;
use Psr\Container\NotFoundExceptionInterface;

class ServiceNotFoundException extends ObjectNotFoundException implements NotFoundExceptionInterface
{
}
