<?php

namespace Bitrix\Main\ORM\Data;

class DeleteResult extends Result
{
}
