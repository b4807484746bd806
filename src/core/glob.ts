import ignore, { type Ignore } from 'ignore';

/** Tests a relative path with forward slashes. A trailing slash marks a directory. */
export type PathMatcher = (path: string) => boolean;

const INNERMOST_ALTERNATIVES = /(?<!\\)\{([^{}]*,[^{}]*)\}/;

/**
 * Returns a matcher for `globs`, with the syntax of git's `:(glob)` pathspecs: only `*`, `**`, `?`, `[…]` and `\` are
 * special. There are three additions. A matching directory includes its contents, and `.` is the root; `{a,b}` lists
 * alternatives; and brackets and braces also match themselves, as in the route `app/[id]/**`.
 */
export function createGlobMatcher(globs: readonly string[]): PathMatcher {
  const patterns = globs
    .map((glob) => glob.replace(/^(\.?\/)+|\/+$/g, ''))
    .filter((glob) => glob !== '')
    .flatMap((glob) => [glob, ...expandBraces(glob)])
    .flatMap((glob) => [glob, glob.replace(/(?<!\\)[[\]]/g, '\\$&')])
    .map((glob) => (glob === '.' ? '*' : `/${glob}`));
  return toMatcher(createRules().add([...new Set(patterns)]));
}

/** `ignoreFiles` holds the text of each `.gitignore` by its directory, which is empty for the root. */
export function createIgnoreMatcher(
  ignoreFiles: Iterable<readonly [directory: string, text: string]>,
  ignoresCase: boolean = false,
): PathMatcher {
  const rules = createRules(ignoresCase);
  // The last matching rule wins, so a deeper file overrides a shallower one.
  for (const [directory, text] of [...ignoreFiles].sort(([a], [b]) => a.length - b.length)) {
    const lines = text.split(/\r?\n/).filter((line) => !/^(#|!?\/? *$)/.test(line));
    rules.add(directory === '' ? lines : lines.map((line) => rebaseRule(directory, line)));
  }
  return toMatcher(rules);
}

/** Rewrites a rule of `directory`'s `.gitignore` as a rule of the root's. */
function rebaseRule(directory: string, line: string): string {
  const negation = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(negation.length);
  const isAnchored = pattern.trimEnd().slice(0, -1).includes('/');
  const prefix = directory.replace(/[\\*?[\]]/g, '\\$&');
  return `${negation}/${prefix}/${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}

function expandBraces(glob: string): string[] {
  const match = INNERMOST_ALTERNATIVES.exec(glob);
  if (!match) return [glob];
  const [prefix, suffix] = [glob.slice(0, match.index), glob.slice(match.index + match[0].length)];
  return match[1]!.split(',').flatMap((alternative) => expandBraces(prefix + alternative + suffix));
}

function createRules(ignoresCase: boolean = false): Ignore {
  return ignore({ ignorecase: ignoresCase, allowRelativePaths: true });
}

function toMatcher(rules: Ignore): PathMatcher {
  return (path) => path !== '' && rules.ignores(path);
}
