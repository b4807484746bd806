<?php

namespace Bitrix\Main;

class InvalidOperationException extends SystemException
{
}
