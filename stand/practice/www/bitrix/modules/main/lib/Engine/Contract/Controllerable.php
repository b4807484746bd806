<?php

namespace Bitrix\Main\Engine\Contract;

interface Controllerable
{
    /** @return array */
    public function configureActions();
}
