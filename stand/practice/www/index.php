<?php

require $_SERVER['DOCUMENT_ROOT'] . '/bitrix/header.php';
echo 'The practice portal of bxshef';
require $_SERVER['DOCUMENT_ROOT'] . '/bitrix/footer.php';
