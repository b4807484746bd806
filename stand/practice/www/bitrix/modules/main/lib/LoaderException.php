<?php

namespace Bitrix\Main;

class LoaderException extends \Exception
{
}
