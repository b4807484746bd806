<?php

namespace Bitrix\Main;

interface Errorable
{
    /** @return list<Error> */
    public function getErrors();

    /** @return Error|null */
    public function getErrorByCode(mixed $code);
}
