import { formatCents } from './cents.js';

/** @type {(cents: number) => string} */
export const priceLabel = (cents) => (cents === 0 ? 'free' : `$${formatCents(cents)}`);
