<?php

declare(strict_types=1);

$arModuleVersion = ['VERSION' => '1.0.0', 'VERSION_DATE' => '2026-01-01 00:00:00'];
