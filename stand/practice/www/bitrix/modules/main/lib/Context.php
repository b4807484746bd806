<?php

namespace Bitrix\Main;

use Practice\Partial;

class Context
{
    use Partial;

    private Server $server;
    private HttpRequest $request;
    private ?HttpResponse $response = null;

    public function __construct()
    {
        $this->server = new Server($_SERVER);
        $this->request = new HttpRequest($this->server, $_GET, $_POST, $_FILES, $_COOKIE);
    }

    public static function getCurrent(): self
    {
        return Application::getInstance()->getContext();
    }

    public function initialize(HttpRequest $request, ?HttpResponse $response, Server $server): void
    {
        $this->request = $request;
        $this->server = $server;
    }

    public function getRequest(): HttpRequest
    {
        return $this->request;
    }

    public function getResponse(): HttpResponse
    {
        return $this->response ??= new HttpResponse();
    }

    public function getServer(): Server
    {
        return $this->server;
    }

    public function getLanguage(): string
    {
        return LANGUAGE_ID;
    }

    public function getSite(): ?string
    {
        return defined('ADMIN_SECTION') ? null : SITE_ID;
    }
}
