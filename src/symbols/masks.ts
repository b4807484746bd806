/** Names that examples use for the reader's own code. */
const DEFAULT_MASKS = ['*\\Demo\\*', 'Acme\\*'];

/** Wildcard patterns of names that are not checked. `*` matches any sequence of characters. */
export class Masks {
  private readonly patterns: { mask: string; pattern: RegExp }[];

  /** `customMasks` replace the default masks. A default mask that matches a class of the library is dropped. */
  constructor(customMasks: readonly string[] | undefined, isDeclaredInLibrary: (pattern: RegExp) => boolean) {
    this.patterns = (customMasks ?? DEFAULT_MASKS)
      .flatMap((list) => list.split(','))
      .map((mask) => mask.trim())
      .filter((mask) => mask !== '')
      .map((mask) => ({ mask, pattern: compileMask(mask) }))
      .filter(({ pattern }) => customMasks !== undefined || !isDeclaredInLibrary(pattern));
  }

  /**
   * Returns the first mask that matches `symbol`. A mask of a class also matches its members, and `A\*` matches `A`.
   */
  findMatch(symbol: string): string | undefined {
    const forms = [symbol, symbol.replace(/::.*/, ''), `${symbol}\\`];
    return this.patterns.find(({ pattern }) => forms.some((form) => pattern.test(form)))?.mask;
  }
}

function compileMask(mask: string): RegExp {
  const literals = mask.replace(/\\+/g, '\\').replace(/^\\/, '').split(/\*+/);
  const [first, ...remainingLiterals] = literals.map((literal) => RegExp.escape(literal));
  // A lookahead with a backreference is an atomic group. It keeps the first match of each literal, so the time is linear.
  const middlePatterns = remainingLiterals
    .slice(0, -1)
    .map((literal, index) => `(?=(.*?${literal}))(?:\\${index + 1})`);
  const lastPattern = remainingLiterals.length > 0 ? `.*${remainingLiterals.at(-1)}` : '';
  return new RegExp(`^${first}${middlePatterns.join('')}${lastPattern}$`, 'i');
}
