<?php

namespace Bitrix\Main\IO;

class IoException extends \Bitrix\Main\SystemException
{
}
