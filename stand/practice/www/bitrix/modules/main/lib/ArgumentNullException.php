<?php

namespace Bitrix\Main;

class ArgumentNullException extends ArgumentException
{
}
