<?php

declare(strict_types=1);

namespace Acme\Money;

enum Rounding
{
    case HalfUp;
    case Down;
}
