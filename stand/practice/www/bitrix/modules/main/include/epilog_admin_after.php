<?php

require __DIR__ . '/epilog_after.php';
