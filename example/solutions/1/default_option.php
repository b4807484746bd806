<?php

declare(strict_types=1);

$acme_demo_default_option = [
    'batch_size' => '50',
];
