<?php

// Kernel messages that modules reuse. A button with no text would submit an empty value and count as not clicked.

$MESS += [
    'ACCESS_DENIED' => 'Нет доступа',
    'MAIN_SAVE' => 'Сохранить',
    'MAIN_APPLY' => 'Применить',
    'MAIN_RESET' => 'Сбросить',
    'MAIN_OPT_SAVE' => 'Сохранить',
    'MAIN_OPT_APPLY' => 'Применить',
    'MAIN_OPT_CANCEL' => 'Отменить',
    'MAIN_RESTORE_DEFAULTS' => 'По умолчанию',
    'MAIN_BY_DEFAULT' => 'По умолчанию',
    'MAIN_TAB_SET' => 'Настройки',
    'MAIN_TAB_TITLE_SET' => 'Настройки модуля',
    'MAIN_TAB_RIGHTS' => 'Доступ',
    'MAIN_TAB_TITLE_RIGHTS' => 'Доступ к модулю',
    'MOD_INSTALL' => 'Установить',
    'MOD_INST_OK' => 'Модуль установлен',
    'MOD_INST_ERR' => 'Модуль установлен с ошибками',
    'MOD_UNINST_DEL' => 'Удалить',
    'MOD_UNINST_OK' => 'Модуль удалён',
    'MOD_UNINST_ERR' => 'Модуль удалён с ошибками',
    'MOD_UNINST_WARN' => 'Модуль будет удалён',
    'MOD_UNINST_SAVE' => 'Данные можно оставить',
    'MOD_UNINST_SAVE_TABLES' => 'Сохранить таблицы',
    'MOD_BACK' => 'Назад',
];
