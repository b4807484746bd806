<?php

declare(strict_types=1);

namespace Acme\Money;

/** An amount in whole cents, so that no float ever holds one. */
final class Money
{
    private function __construct(public readonly int $cents)
    {
    }

    public static function ofCents(int $cents): self
    {
        return new self($cents);
    }

    public function plus(self $other): self
    {
        return new self($this->cents + $other->cents);
    }

    public function minus(self $other): self
    {
        return new self($this->cents - $other->cents);
    }

    public function times(int $count): self
    {
        return new self($this->cents * $count);
    }

    /** A hundred basis points are one per cent. */
    public function share(int $basisPoints, Rounding $rounding): self
    {
        $half = $rounding === Rounding::HalfUp ? 5000 : 0;
        return new self(intdiv($this->cents * $basisPoints + $half, 10000));
    }

    /**
     * Parts that add up to the whole. The first ones get the cents that are left over.
     *
     * @param list<int> $weights
     * @return list<self>
     */
    public function allocate(array $weights): array
    {
        $total = array_sum($weights);
        $parts = array_map(fn (int $weight): int => intdiv($this->cents * $weight, $total), $weights);
        for ($index = 0; array_sum($parts) < $this->cents; $index++) {
            $parts[$index]++;
        }
        return array_map(self::ofCents(...), $parts);
    }
}
