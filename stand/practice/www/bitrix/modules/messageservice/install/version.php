<?php

$arModuleVersion = ['VERSION' => '25.0.0', 'VERSION_DATE' => '2025-10-01 00:00:00'];
