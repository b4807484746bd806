<?php

namespace Bitrix\Main\DB;

class ArrayResult extends Result
{
}
