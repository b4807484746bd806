<?php

namespace Bitrix\Main\Sms;

use Bitrix\Main\ORM\Event;
use Bitrix\Main\ORM\Fields\Relations\ManyToMany;
use Bitrix\Main\SiteTable;
use Practice\Orm\KernelTable;
use Practice\Rows;

class TemplateTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_sms_template';
    }

    /** @return array */
    public static function getMap()
    {
        $sites = (new ManyToMany('SITES', SiteTable::class))->configureTableName('b_sms_template_site');
        return [...parent::getMap(), $sites->configureRemotePrimary('LID', 'SITE_ID')];
    }

    /** @return void */
    public static function onDelete(Event $event)
    {
        Rows::deleteRows('b_sms_template_site', ['TEMPLATE_ID' => $event->getParameter('id')['ID']]);
    }
}
