<?php

namespace Bitrix\Main;

use Bitrix\Main\Type\ParameterDictionary;
use Practice\Partial;

abstract class Request extends ParameterDictionary
{
    use Partial;

    public function __construct(protected readonly Server $server, array $request)
    {
        parent::__construct($request);
    }

    public function getServer(): Server
    {
        return $this->server;
    }

    public function getRequestMethod(): ?string
    {
        return $this->server->getRequestMethod();
    }

    public function getRequestUri(): string
    {
        return (string) $this->server->getRequestUri();
    }

    public function getRequestedPage(): string
    {
        return preg_replace('~/$~', '/index.php', explode('?', $this->getRequestUri())[0]);
    }

    public function getRequestedPageDirectory(): string
    {
        return rtrim(dirname($this->getRequestedPage()), '/') . '/';
    }

    public function getScriptFile(): string
    {
        return (string) $this->server->getScriptName();
    }

    public function getPhpSelf(): ?string
    {
        return $this->server->getPhpSelf();
    }

    public function isAdminSection(): bool
    {
        return defined('ADMIN_SECTION');
    }
}
