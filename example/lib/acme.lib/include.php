<?php

declare(strict_types=1);

// Классы Acme\Lib ядро загружает из lib/ само.
