<?php

namespace Bitrix\Main;

use Bitrix\Main\Type\ParameterDictionary;
use Practice\Gaps;

class Server extends ParameterDictionary
{
    private const VARIABLES = [
        'DOCUMENT_ROOT', 'HTTP_HOST', 'SERVER_NAME', 'SERVER_ADDR', 'SERVER_PORT', 'REQUEST_URI', 'REQUEST_METHOD',
        'PHP_SELF', 'SCRIPT_NAME', 'REMOTE_ADDR',
    ];

    /** getHttpHost() gives HTTP_HOST, and so on. */
    public function __call(string $name, array $arguments): ?string
    {
        foreach (self::VARIABLES as $variable) {
            if (strcasecmp($name, 'get' . str_replace('_', '', $variable)) === 0) {
                return $this->get($variable);
            }
        }
        Gaps::stop(self::class . "::$name");
    }

    public function getUserAgent(): ?string
    {
        return $this->get('HTTP_USER_AGENT');
    }
}
