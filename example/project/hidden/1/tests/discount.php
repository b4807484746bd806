<?php

declare(strict_types=1);

use Acme\Money\Money;
use Shop\Cart;

require __DIR__ . '/expect.php';

$cart = new Cart();
$cart->add(Money::ofCents(1000), 2);
$cart->discount(10);
expect('a round discount', $cart->total()->cents, 1800);

$cart->add(Money::ofCents(99), 1);
expect('a discount with a part of a cent', $cart->total()->cents, 1890);
