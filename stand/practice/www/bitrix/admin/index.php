<?php

require_once __DIR__ . '/../modules/main/include/prolog_admin.php';
require __DIR__ . '/../modules/main/include/epilog_admin.php';
