<?php

namespace Bxshef\Clean;

use Bitrix\Main\Config\Option;

class Page
{
    public static function seen(): void
    {
        Option::set('bxshef.clean', defined('ADMIN_SECTION') ? 'admin_page' : 'public_page', 'Y');
    }
}
