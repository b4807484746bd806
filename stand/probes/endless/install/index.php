<?php

/** Never returns, and keeps modifying a file, so that a process that outlives its timeout is detected. */
class bxshef_endless extends CModule
{
    /** @var string */
    public $MODULE_ID = 'bxshef.endless';

    public function DoInstall(): void
    {
        while (true) {
            RewriteFile("$_SERVER[DOCUMENT_ROOT]/upload/tmp/bxshef.endless/pulse", (string) hrtime(true));
            usleep(5000);
        }
    }
}
