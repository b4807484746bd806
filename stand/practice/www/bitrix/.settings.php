<?php

return [
    'exception_handling' => [
        'value' => ['debug' => false, 'handled_errors_types' => 4437, 'exception_errors_types' => 4437],
        'readonly' => false,
    ],
    'loggers' => [
        'value' => ['main.HttpClient' => ['level' => \Psr\Log\LogLevel::DEBUG]],
        'readonly' => true,
    ],
    'connections' => [
        'value' => [
            'default' => [
                'className' => '\Bitrix\Main\DB\MysqliConnection',
                'host' => 'localhost:/run/mysqld/mysqld.sock',
                'database' => 'portal',
                'login' => 'bitrix',
                'password' => '',
            ],
        ],
        'readonly' => true,
    ],
];
