<?php

namespace Bitrix\Main;

class ObjectNotFoundException extends SystemException
{
}
