<?php

namespace Bitrix\Main;

class ObjectException extends SystemException
{
}
