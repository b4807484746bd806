<?php

namespace Bitrix\Main;

class HttpApplication extends Application
{
}
