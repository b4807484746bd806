<?php

namespace Bitrix\Main\DB;

class DuplicateEntryException extends SqlQueryException
{
}
