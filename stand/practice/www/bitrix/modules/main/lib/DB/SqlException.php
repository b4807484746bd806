<?php

namespace Bitrix\Main\DB;

class SqlException extends Exception
{
}
