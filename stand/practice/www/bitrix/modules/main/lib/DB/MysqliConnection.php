<?php

namespace Bitrix\Main\DB;

class MysqliConnection extends MysqlCommonConnection
{
}
