<?php

namespace Bitrix\Main;

class HttpContext extends Context
{
}
