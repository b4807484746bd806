import { t } from '../../core/messages.js';
import { formatDidYouMean } from '../../core/spelling.js';
import { CheckSyntaxError, CheckScanner } from './check-scanner.js';
import type { TaskSyntax } from './syntax.js';
import type { ItemCheck, Expectation, FileCheck } from './types.js';
import { trimSlashes } from '../files/paths.js';

const FILE_CHECKS: Record<string, (glob: string, scanner: CheckScanner) => FileCheck> = {
  file: (glob) => ({ kind: 'file', wanted: true, glob }),
  'no-file': (glob) => ({ kind: 'file', wanted: false, glob }),
  contains: (glob, scanner) => ({ kind: 'contains', wanted: true, glob, pattern: scanner.readPattern() }),
  lacks: (glob, scanner) => ({ kind: 'contains', wanted: false, glob, pattern: scanner.readPattern() }),
  unchanged: (glob) => ({ kind: 'unchanged', glob }),
};

const RUSSIAN_KINDS = new Map([
  ['не-изменён', 'unchanged'],
  ['не-изменен', 'unchanged'],
  ['отправить', 'post'],
]);

export const EXPECTATION_VERB = /^(prints|omits|equals)(?=\s|$)/;

/** Parses the text after `check:`. Throws a `CheckSyntaxError` if it is invalid. */
export function parseCheck(text: string, syntax: TaskSyntax): ItemCheck {
  const scanner = new CheckScanner(text);
  const phase = scanner.consume(/^after\s+([^\s:]+):?/)?.[1];
  const kindName = scanner.readWord(t('a kind, such as file'));
  const kind = parseChoice(
    RUSSIAN_KINDS.get(kindName.normalize()) ?? kindName,
    listCheckKinds(syntax),
    t('a kind of check'),
  );
  if (phase && kind in FILE_CHECKS)
    throw new CheckSyntaxError(t('"{kind}" takes no phase: it reads the solver\'s files.', { kind }));
  const check =
    FILE_CHECKS[kind]?.(parseGlob(scanner.readWord(t('a path')), syntax), scanner) ??
    syntax.checks[kind]!(scanner, phase);
  scanner.expectEnd();
  return check;
}

export function listCheckKinds(syntax: TaskSyntax): string[] {
  return Object.keys({ ...FILE_CHECKS, ...syntax.checks });
}

/** Returns `word` if it is one of `names`; otherwise throws a `CheckSyntaxError` that uses `description`. */
export function parseChoice<Name extends string>(word: string, names: readonly Name[], description: string): Name {
  if (names.includes(word as Name)) return word as Name;
  throw new CheckSyntaxError(
    t('"{word}" is not {what}.{hint} Use one of: {names}.', {
      word,
      what: description,
      hint: formatDidYouMean(word, names),
      names: names.join(', '),
    }),
  );
}

function parseGlob(rawGlob: string, { outsidePath }: TaskSyntax): string {
  const glob = rawGlob.replaceAll('\\', '/');
  // An empty path or one outside the solution matches nothing, so `no-file` would always pass.
  if (/^\/|(^|\/)\.\.(\/|$)/.test(glob) || outsidePath?.test(glob) || trimSlashes(glob) === '') {
    throw new CheckSyntaxError(
      t(
        '"{glob}" is not a path inside the solution. Write it relative to the solution\'s directory, as in lib/**/*.php.',
        {
          glob,
        },
      ),
    );
  }
  return trimSlashes(glob);
}

export function parseExpectations(scanner: CheckScanner): Expectation[] {
  const expectations: Expectation[] = [];
  for (let verb = scanner.consume(EXPECTATION_VERB)?.[1]; verb; verb = scanner.consume(EXPECTATION_VERB)?.[1]) {
    if (verb === 'equals') expectations.push({ verb, text: scanner.readWord(t('the whole output')) });
    else expectations.push({ verb: verb as 'prints' | 'omits', pattern: scanner.readPattern() });
  }
  return expectations;
}
