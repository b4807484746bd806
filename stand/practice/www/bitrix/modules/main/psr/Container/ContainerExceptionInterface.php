<?php

namespace Psr\Container;

interface ContainerExceptionInterface extends \Throwable
{
}
