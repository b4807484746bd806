<?php

namespace Bitrix\Main\Mail;

use Bitrix\Main\ORM\Data\AddResult;
use Practice\Gaps;
use Practice\Partial;
use Practice\LegacyTable;

class Event
{
    use Partial;

    /** Puts the event in the queue, b_event. Nothing sends it from there. */
    public static function send(array $data): AddResult
    {
        empty($data['FILE']) || Gaps::stop('files in a mail event');
        $row = ['LID' => implode(',', (array) ($data['LID'] ?? '')), 'C_FIELDS' => serialize($data['C_FIELDS'] ?? [])];
        $result = new AddResult();
        $result->setId((new LegacyTable('b_event', ignoredKeys: ['FILE']))->add($row + $data));
        return $result;
    }
}
