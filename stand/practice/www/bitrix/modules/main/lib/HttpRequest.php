<?php

namespace Bitrix\Main;

use Bitrix\Main\Type\ParameterDictionary;
use Practice\Partial;

class HttpRequest extends Request
{
    use Partial;

    public function __construct(
        Server $server,
        private readonly array $query,
        private readonly array $post,
        private readonly array $files,
        private readonly array $cookies,
    ) {
        parent::__construct($server, $post + $query);
    }

    public function getQuery(string $name): mixed
    {
        return $this->query[$name] ?? null;
    }

    public function getQueryList(): ParameterDictionary
    {
        return new ParameterDictionary($this->query);
    }

    public function getPost(string $name): mixed
    {
        return $this->post[$name] ?? null;
    }

    public function getPostList(): ParameterDictionary
    {
        return new ParameterDictionary($this->post);
    }

    public function getFile(string $name): mixed
    {
        return $this->files[$name] ?? null;
    }

    public function getFileList(): ParameterDictionary
    {
        return new ParameterDictionary($this->files);
    }

    public function getCookie(string $name): mixed
    {
        return $this->cookies[$name] ?? null;
    }

    public function getCookieRaw(string $name): mixed
    {
        return $this->getCookie($name);
    }

    public function getCookieList(): ParameterDictionary
    {
        return new ParameterDictionary($this->cookies);
    }

    public function getHeader(string $name): ?string
    {
        return $this->server->get('HTTP_' . strtoupper(strtr($name, '-', '_')));
    }

    public function getHttpHost(): string
    {
        return explode(':', (string) $this->server->getHttpHost())[0];
    }

    public function getUserAgent(): ?string
    {
        return $this->getHeader('User-Agent');
    }

    public function getRemoteAddress(): ?string
    {
        return $this->server->getRemoteAddr();
    }

    public function isPost(): bool
    {
        return $this->getRequestMethod() === 'POST';
    }

    public function isGet(): bool
    {
        return $this->getRequestMethod() === 'GET';
    }

    public function isHttps(): bool
    {
        return $this->server->getServerPort() === '443';
    }

    public function isAjaxRequest(): bool
    {
        return $this->getHeader('Bx-Ajax') !== null || $this->getHeader('X-Requested-With') === 'XMLHttpRequest';
    }
}
