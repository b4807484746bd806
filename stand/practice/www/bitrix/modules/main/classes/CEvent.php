<?php

use Practice\Callbacks;
use Practice\Partial;

class CEvent
{
    use Partial;

    public static function Send(
        mixed $event,
        mixed $lid,
        mixed $arFields,
        mixed $duplicate = 'Y',
        mixed $messageId = '',
        mixed $files = [],
        mixed $languageId = '',
    ): int|false {
        if (!Callbacks::fireEvent('main', 'OnBeforeEventAdd', [&$event, &$lid, &$arFields, &$messageId, &$files])) {
            return false;
        }
        return Bitrix\Main\Mail\Event::send([
            'EVENT_NAME' => $event, 'LID' => $lid, 'C_FIELDS' => $arFields, 'DUPLICATE' => $duplicate,
            'MESSAGE_ID' => $messageId, 'FILE' => $files, 'LANGUAGE_ID' => $languageId,
        ])->getId();
    }
}
