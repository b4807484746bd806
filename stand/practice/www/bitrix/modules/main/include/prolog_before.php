<?php

// The practice portal: a small stand-in for the Bitrix kernel, written from its public documentation.

if (!defined('B_PROLOG_INCLUDED')) {
    define('B_PROLOG_INCLUDED', true);
    require __DIR__ . '/../lib/Loader.php';
    require __DIR__ . '/../practice/ClassLoader.php';
    require __DIR__ . '/../practice/Kernel.php';
    Practice\Kernel::initializeKernel();
    foreach (['/local/php_interface/init.php', '/bitrix/php_interface/init.php'] as $practiceInit) {
        if (is_file($_SERVER['DOCUMENT_ROOT'] . $practiceInit)) {
            require_once $_SERVER['DOCUMENT_ROOT'] . $practiceInit;
            break;
        }
    }
    Practice\PageEvents::runProlog();
}
