<?php

defined('ADMIN_SECTION') || define('ADMIN_SECTION', true);
require_once __DIR__ . '/prolog_before.php';
