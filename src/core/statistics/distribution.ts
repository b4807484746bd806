import { computeSum } from '../numbers.js';

/** The distribution of an integer: `probabilities[i]` is the probability of the value `offset + i`. */
export interface Distribution {
  offset: number;
  probabilities: Float64Array;
}

/** Up to this many multiplications, a direct convolution is faster than three Fourier transforms. */
const MAX_DIRECT_OPERATIONS = 30_000;
/** The rounding error of a transformed probability. Tails below it are dropped, which keeps the arrays short. */
const ROUNDING_ERROR = 1e-16;

/** Returns the distribution of the sum of independent integers. Pairwise merging makes it O(n log² n). */
export function sumDistributions(distributions: readonly Distribution[]): Distribution {
  if (distributions.length <= 1) return distributions[0] ?? { offset: 0, probabilities: Float64Array.of(1) };
  const middle = distributions.length >> 1;
  const left = sumDistributions(distributions.slice(0, middle));
  const right = sumDistributions(distributions.slice(middle));
  const isSmall = left.probabilities.length * right.probabilities.length <= MAX_DIRECT_OPERATIONS;
  const convolved = (isSmall ? convolveDirectly : convolveByFft)(left.probabilities, right.probabilities);
  const start = convolved.findIndex((probability) => probability > ROUNDING_ERROR);
  const end = convolved.findLastIndex((probability) => probability > ROUNDING_ERROR) + 1;
  return { offset: left.offset + right.offset + start, probabilities: convolved.subarray(start, end) };
}

/**
 * Returns the distribution of the sum of `drawCount` of the non-negative integers `values`, drawn without replacement.
 */
export function computeSubsetSumDistribution(values: readonly number[], drawCount: number): Distribution {
  const sorted = values.toSorted((a, b) => a - b);
  if (2 * drawCount > values.length) {
    const { offset, probabilities } = computeSubsetSumDistribution(sorted, values.length - drawCount);
    const total = computeSum(sorted);
    return { offset: total - offset - probabilities.length + 1, probabilities: probabilities.reverse() };
  }
  const width = computeSum(sorted.slice(values.length - drawCount)) + 1;
  // Row `size` counts the subsets of that size by their sum.
  const counts = new Float64Array((drawCount + 1) * width);
  counts[0] = 1;
  for (const [index, value] of sorted.entries()) {
    const minSize = Math.max(1, drawCount - (values.length - 1 - index));
    for (let size = Math.min(drawCount, index + 1); size >= minSize; size--) {
      const [source, target] = [(size - 1) * width, size * width + value];
      for (let sum = Math.min((size - 1) * value, width - 1 - value); sum >= 0; sum--) {
        counts[target + sum]! += counts[source + sum]!;
      }
    }
  }
  const row = counts.subarray(drawCount * width);
  const subsetCount = row.reduce((sum, count) => sum + count, 0);
  const offset = row.findIndex((count) => count > 0);
  return { offset, probabilities: row.subarray(offset).map((count) => count / subsetCount) };
}

function convolveDirectly(left: Float64Array, right: Float64Array): Float64Array {
  const result = new Float64Array(left.length + right.length - 1);
  right.forEach((probability, shift) => {
    if (probability === 0) return;
    for (let index = 0; index < left.length; index++) result[index + shift]! += left[index]! * probability;
  });
  return result;
}

/**
 * Convolves `left` and `right` by FFT. The imaginary part of (left + i·right)² is twice their convolution, so one
 * forward transform serves both.
 */
function convolveByFft(left: Float64Array, right: Float64Array): Float64Array {
  const length = left.length + right.length - 1;
  const size = 2 ** Math.ceil(Math.log2(length));
  const [real, imaginary] = [new Float64Array(size), new Float64Array(size)];
  real.set(left);
  imaginary.set(right);
  applyFft(real, imaginary);
  for (let index = 0; index < size; index++) {
    const [a, b] = [real[index]!, imaginary[index]!];
    real[index] = a * a - b * b;
    imaginary[index] = 2 * a * b;
  }
  // Swapping the two parts gives the inverse transform, multiplied by `size`.
  applyFft(imaginary, real);
  return imaginary.subarray(0, length).map((value) => Math.max(0, value / (2 * size)));
}

const twiddleFactors = new Map<number, [cosines: Float64Array, sines: Float64Array]>();

/** Overwrites `real` and `imaginary` with their radix-2 fast Fourier transform. Their length must be a power of two. */
function applyFft(real: Float64Array, imaginary: Float64Array): void {
  const size = real.length;
  for (let index = 1, reversed = 0; index < size; index++) {
    let bit = size >> 1;
    for (; reversed & bit; bit >>= 1) reversed ^= bit;
    reversed ^= bit;
    if (index >= reversed) continue;
    const a = real[index]!;
    const b = imaginary[index]!;
    real[index] = real[reversed]!;
    imaginary[index] = imaginary[reversed]!;
    real[reversed] = a;
    imaginary[reversed] = b;
  }
  for (let half = 1; half < size; half *= 2) {
    const [cosines, sines] = twiddleFactors.getOrInsertComputed(half, () => [
      Float64Array.from({ length: half }, (_, index) => Math.cos((Math.PI * index) / half)),
      Float64Array.from({ length: half }, (_, index) => Math.sin((Math.PI * index) / half)),
    ]);
    for (let start = 0; start < size; start += 2 * half) {
      for (let index = 0; index < half; index++) {
        const even = start + index;
        const odd = even + half;
        const a = real[odd]! * cosines[index]! + imaginary[odd]! * sines[index]!;
        const b = imaginary[odd]! * cosines[index]! - real[odd]! * sines[index]!;
        real[odd] = real[even]! - a;
        imaginary[odd] = imaginary[even]! - b;
        real[even]! += a;
        imaginary[even]! += b;
      }
    }
  }
}
