<?php

declare(strict_types=1);

use Acme\Money\Money;
use Shop\Cart;
use Shop\Instalments;

require __DIR__ . '/expect.php';

$cart = new Cart();
$cart->add(Money::ofCents(2000), 1);
$cart->discount(50);
$cents = array_map(fn (Money $part): int => $part->cents, Instalments::of($cart, 3));
expect('three instalments', $cents, [334, 333, 333]);
