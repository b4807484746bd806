<?php

declare(strict_types=1);

Bitrix\Main\Loader::includeModule('acme.lib');
