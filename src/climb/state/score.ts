import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';

export type Direction = 'min' | 'max';

export interface MinGain {
  amount: number;
  percent: boolean;
}

/** Parses a decimal number strictly. `Number()` alone would accept "", "0x10" and "Infinity". */
export function parseNumber(text: string): number | undefined {
  const value = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text.trim()) ? Number(text) : NaN;
  return Number.isFinite(value) ? value + 0 : undefined;
}

/** Rounds to 15 significant digits to remove floating-point error, so that 0.1 + 0.2 is no gain over 0.3. */
export function roundFloat(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(15));
}

export function computeMedian(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return roundFloat(((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2);
}

/** Returns `a - b`, rounded to the precision of the operands. */
export function subtractScores(a: number, b: number): number {
  if (Number.isInteger(a) && Number.isInteger(b)) return a - b;
  const decimals = 14 - Math.ceil(Math.log10(Math.max(Math.abs(a), Math.abs(b))));
  return Number((a - b).toFixed(Math.min(Math.max(decimals, 0), 100)));
}

export const computeDrift = (scores: number[]): number => subtractScores(Math.max(...scores), Math.min(...scores));

/** A few samples underestimate the spread. */
const NOISE_MARGIN = 1.5;

/** Estimates the gain that noise alone can produce, from `scores` measured on unchanged files. */
export const computeNoise = (scores: number[]): number => Number((computeDrift(scores) * NOISE_MARGIN).toPrecision(2));

/** Returns how much better `to` is than `from`; negative if it is worse. */
export function computeGain(direction: Direction, from: number, to: number): number {
  return direction === 'min' ? subtractScores(from, to) : subtractScores(to, from);
}

export function resolveMinGain({ amount, percent }: MinGain, from: number): number {
  return percent ? roundFloat((Math.abs(from) * amount) / 100) : amount;
}

export function isGain(direction: Direction, minGain: MinGain, from: number, to: number): boolean {
  const gain = computeGain(direction, from, to);
  return gain > 0 && gain >= resolveMinGain(minGain, from);
}

export function parseMinGain(text: string): MinGain {
  const percent = text.trim().endsWith('%');
  const amount = parseNumber(text.trim().replace(/%$/, ''));
  if (amount !== undefined && amount >= 0) return { amount, percent };
  throw new CannotCheckError(
    t('--min-gain "{text}" is not a gain.', { text }),
    t('Give a number (0.5) or a percentage (3%).'),
  );
}

export function formatMinGain({ amount, percent }: MinGain): string {
  return `${amount}${percent ? '%' : ''}`;
}

export type Bar = { value: number } | { times: number };

export function parseBar(text: string): Bar {
  // Also accept the Cyrillic х, which looks like the Latin x.
  const factor = /^(.+)[x×х]$/i.exec(text.trim())?.[1];
  const number = parseNumber(factor ?? text);
  if (number !== undefined && factor === undefined) return { value: number };
  if (number !== undefined && number > 1) return { times: number };
  throw new CannotCheckError(
    t('"{text}" is not a bar.', { text }),
    t('Give a number (23.5), or a factor above 1 (2x).'),
  );
}

export function resolveBar(bar: Bar, direction: Direction, from: number): number {
  if ('value' in bar) return bar.value;
  if (from > 0) return roundFloat(direction === 'min' ? from / bar.times : from * bar.times);
  throw new CannotCheckError(
    t('{times}x better than {from} has no meaning.', { times: bar.times, from }),
    t('Give the bar as a number.'),
  );
}
