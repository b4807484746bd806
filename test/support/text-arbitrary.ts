import * as fc from 'fast-check';

/** Generates concatenations of `pieces`. */
export const createTextArbitrary = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));
