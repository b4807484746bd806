<?php

declare(strict_types=1);

namespace Acme\Lib\Import;

use RuntimeException;

final class ImportException extends RuntimeException
{
}
