<?php

namespace Bitrix\Main;

class AccessDeniedException extends SystemException
{
}
