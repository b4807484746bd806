<?php

require __DIR__ . '/modules/main/include/epilog.php';
