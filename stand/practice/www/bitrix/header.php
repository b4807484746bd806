<?php

require_once __DIR__ . '/modules/main/include/prolog.php';
