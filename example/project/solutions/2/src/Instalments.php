<?php

declare(strict_types=1);

namespace Shop;

use Acme\Money\Money;

final class Instalments
{
    /** @return list<Money> */
    public static function of(Cart $cart, int $months): array
    {
        return $cart->total()->allocate(array_fill(0, $months, 1));
    }
}
