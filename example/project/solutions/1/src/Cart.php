<?php

declare(strict_types=1);

namespace Shop;

use Acme\Money\Money;
use Acme\Money\Rounding;

final class Cart
{
    /** @var list<Money> */
    private array $lines = [];
    private int $percentOff = 0;

    public function add(Money $price, int $count): void
    {
        $this->lines[] = $price->times($count);
    }

    public function discount(int $percent): void
    {
        $this->percentOff = $percent;
    }

    public function total(): Money
    {
        $add = fn (Money $sum, Money $line): Money => $sum->plus($line);
        $sum = array_reduce($this->lines, $add, Money::ofCents(0));
        return $sum->minus($sum->share($this->percentOff * 100, Rounding::Down));
    }
}
