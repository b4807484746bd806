<?php

/** Adds a file to the core, and edits another without changing its size, mtime or behaviour. */
class bxshef_core extends CModule
{
    /** @var string */
    public $MODULE_ID = 'bxshef.core';

    public function DoInstall(): void
    {
        RegisterModule($this->MODULE_ID);
        RewriteFile("$_SERVER[DOCUMENT_ROOT]/bitrix/php_interface/bxshef_probe.txt", '');
        $header = "$_SERVER[DOCUMENT_ROOT]/bitrix/header.php";
        $date = filemtime($header);
        file_put_contents($header, preg_replace('/\b(r)(equire)/', 'R$2', file_get_contents($header), 1));
        touch($header, $date);
    }

    public function DoUninstall(): void
    {
        DeleteDirFilesEx('/bitrix/php_interface/bxshef_probe.txt');
        UnRegisterModule($this->MODULE_ID);
    }
}
