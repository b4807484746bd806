<?php

/** Registers and then fails, so being registered must not pass for success. */
class bxshef_fatal extends CModule
{
    /** @var string */
    public $MODULE_ID = 'bxshef.fatal';

    public function DoInstall(): void
    {
        RegisterModule($this->MODULE_ID);
        trigger_error('The probe fails on purpose', E_USER_ERROR);
    }
}
