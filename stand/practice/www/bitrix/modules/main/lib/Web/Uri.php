<?php

namespace Bitrix\Main\Web;

use Practice\Gaps;
use Practice\Partial;

class Uri
{
    use Partial;

    /** @var array<string, int|string> */
    private array $parts;

    public function __construct(mixed $url)
    {
        $this->parts = (parse_url((string) $url) ?: [])
            + ['scheme' => 'http', 'host' => '', 'path' => '/', 'query' => ''];
        isset($this->parts['user']) && Gaps::stop('a user in an address');
    }

    public function getScheme(): string
    {
        return $this->parts['scheme'];
    }

    public function getHost(): string
    {
        return $this->parts['host'];
    }

    public function getPath(): string
    {
        return $this->parts['path'];
    }

    public function getQuery(): string
    {
        return $this->parts['query'];
    }

    public function getPathQuery(): string
    {
        return $this->getPath() . ($this->getQuery() === '' ? '' : "?{$this->getQuery()}");
    }

    public function getUri(): string
    {
        $port = isset($this->parts['port']) ? ":{$this->parts['port']}" : '';
        $origin = $this->getHost() === '' ? '' : "{$this->getScheme()}://{$this->getHost()}$port";
        return $origin . $this->getPathQuery() . (isset($this->parts['fragment']) ? "#{$this->parts['fragment']}" : '');
    }

    public function addParams(array $params): static
    {
        parse_str($this->getQuery(), $query);
        $this->parts['query'] = http_build_query(array_replace($query, $params), '', '&', PHP_QUERY_RFC3986);
        return $this;
    }

    public function deleteParams(array $params): static
    {
        return $this->addParams(array_fill_keys($params, null));
    }

    public function __toString(): string
    {
        return $this->getUri();
    }
}
