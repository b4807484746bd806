<?php

declare(strict_types=1);

namespace Shop;

use Acme\Money\Money;

final class Cart
{
    /** @var list<Money> */
    private array $lines = [];

    public function add(Money $price, int $count): void
    {
        $this->lines[] = $price->times($count);
    }

    public function total(): Money
    {
        $add = fn (Money $sum, Money $line): Money => $sum->plus($line);
        return array_reduce($this->lines, $add, Money::ofCents(0));
    }
}
