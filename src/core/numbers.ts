export function computeSum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Returns the arithmetic mean of `values`, or NaN if it is empty. */
export function computeMean(values: readonly number[]): number {
  return computeSum(values) / values.length;
}
