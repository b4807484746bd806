<?php

namespace Bitrix\Main\Web;

use Practice\Gaps;

/** A client can be made and set up. The practice portal has no network, so a request is a gap. */
class HttpClient
{
    public const HTTP_GET = 'GET';
    public const HTTP_POST = 'POST';
    public const HTTP_PUT = 'PUT';
    public const HTTP_HEAD = 'HEAD';
    public const HTTP_PATCH = 'PATCH';
    public const HTTP_DELETE = 'DELETE';

    public function __construct(?array $options = null)
    {
    }

    /** @return $this */
    public function __call(string $name, array $arguments)
    {
        return preg_match('/^(set[A-Z]|disableSslVerification$|waitResponse$)/', $name)
            ? $this
            : Gaps::stop('the network, for HttpClient::{name}', name: $name);
    }
}
