<?php

namespace Bitrix\Main\DB;

class MysqlCommonConnection extends Connection
{
}
