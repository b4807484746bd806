import assert from 'node:assert/strict';
import { test } from 'node:test';
import { priceLabel } from '../src/price.js';

test('a price has a sign and two decimals', () => assert.equal(priceLabel(1250), '$12.50'));
test('nothing to pay is called free', () => assert.equal(priceLabel(0), 'free'));
