<?php

namespace Bitrix\Main;

class NotImplementedException extends SystemException
{
}
