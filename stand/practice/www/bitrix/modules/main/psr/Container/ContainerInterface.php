<?php

namespace Psr\Container;

interface ContainerInterface
{
    /** @return mixed */
    public function get(string $id);

    /** @return bool */
    public function has(string $id);
}
