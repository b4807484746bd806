<?php

declare(strict_types=1);

if (($arParams['NAME'] ?? '') === '') {
    ShowError('Не указано имя');

    return;
}

$this->includeComponentTemplate();
