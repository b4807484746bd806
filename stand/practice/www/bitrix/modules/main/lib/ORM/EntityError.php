<?php

namespace Bitrix\Main\ORM;

class EntityError extends \Bitrix\Main\Error
{
}
