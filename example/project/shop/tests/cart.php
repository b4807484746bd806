<?php

declare(strict_types=1);

use Acme\Money\Money;
use Shop\Cart;

require __DIR__ . '/expect.php';

$cart = new Cart();
$cart->add(Money::ofCents(250), 3);
$cart->add(Money::ofCents(99), 1);
expect('the total', $cart->total()->cents, 849);
