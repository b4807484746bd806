<?php

namespace Bitrix\Main;

class NotSupportedException extends SystemException
{
}
