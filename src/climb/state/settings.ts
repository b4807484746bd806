import { CannotCheckError, getErrorMessage } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { normalizeLock } from './locks.js';
import { parseMinGain } from './score.js';
import type { ClimbBudget, ClimbSettings } from './types.js';

const MAX_HOURS = 1_000_000;

export const DEFAULT_SETTINGS: ClimbSettings = {
  goal: '',
  direction: 'min',
  scorer: 'command',
  checks: [],
  guards: [],
  locks: [],
  runs: 1,
  timeoutSeconds: 1800,
  paired: false,
  minGain: { amount: 0, percent: false },
};

/** The flags of `init`, `relock` and `prove`. */
export interface SettingsChange extends Partial<Omit<ClimbSettings, 'minGain'>> {
  /** A number, or a percentage such as `3%`. */
  minGain?: string;
  dropGuards?: string[];
  dropLocks?: string[];
}

/**
 * Applies `change` to `previous`. Guards and locks are appended rather than replaced, so that none is dropped by
 * accident.
 */
export function mergeSettings(root: string, previous: ClimbSettings, change: SettingsChange): ClimbSettings {
  const { minGain, guards, dropGuards, locks, dropLocks, ...overrides } = change;
  const normalizeLocks = (paths: string[] = []): string[] =>
    paths.map((lock) => normalizeLock(root, requireText(lock, '--lock')));
  const settings: ClimbSettings = {
    ...previous,
    ...Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined)),
    minGain: minGain === undefined ? previous.minGain : parseMinGain(minGain),
    guards: updateList('guard', previous.guards, guards, dropGuards),
    locks: updateList('lock', previous.locks, normalizeLocks(locks), normalizeLocks(dropLocks)),
  };
  validateSettings(settings);
  if (change.noMatch && settings.scorePattern === undefined) {
    throw new CannotCheckError(t('--no-match is about --score, and there is none.'), t('Give both, or neither.'));
  }
  return settings;
}

function updateList(
  kind: 'guard' | 'lock',
  existing: string[],
  added: string[] = [],
  dropped: string[] = [],
): string[] {
  const unknownItem = dropped.find((item) => !existing.includes(item));
  if (unknownItem === undefined) return [...new Set([...existing.filter((item) => !dropped.includes(item)), ...added])];
  throw new CannotCheckError(
    kind === 'guard'
      ? t('The climb has no guard "{unknown}".', { unknown: unknownItem })
      : t('The climb has no lock "{unknown}".', { unknown: unknownItem }),
    t('It has: {list}.', { list: existing.join(', ') || t('none') }),
  );
}

function validateSettings({
  checks,
  scorePattern,
  prepare,
  guards,
  holdout,
  runs,
  timeoutSeconds,
}: ClimbSettings): void {
  if (checks.length === 0) throw new CannotCheckError(t('There is no check.'), t('Give --check a command.'));
  for (const check of checks) requireText(check, '--check');
  for (const guard of guards) requireText(guard, '--guard');
  if (scorePattern !== undefined) validatePattern(scorePattern);
  if (prepare !== undefined) requireText(prepare, '--prepare');
  if (holdout !== undefined) requireText(holdout, '--holdout');
  requireCount(runs, '--runs');
  if (!(timeoutSeconds > 0))
    throw new CannotCheckError(t('--timeout is {timeoutSeconds}.', { timeoutSeconds }), t('Give seconds, above 0.'));
}

function validatePattern(source: string): void {
  const nextStep = t("Give a JavaScript regular expression that captures the number, such as '(\\d+) failed'.");
  try {
    new RegExp(source);
  } catch (error) {
    throw new CannotCheckError(t('--score is not valid: {cause}.', { cause: getErrorMessage(error) }), nextStep);
  }
  const groups = (new RegExp(`|${source}`).exec('')?.length ?? 1) - 1;
  if (groups === 0) throw new CannotCheckError(t("--score ''{source}'' captures nothing.", { source }), nextStep);
}

/** Returns the settings that make eval or the stand a climb's check. */
export function buildSkillsCheckSettings(
  scorer: 'eval' | 'stand',
  hasHoldout: boolean,
): Pick<ClimbSettings, 'scorer' | 'checks' | 'holdout' | 'scorerGuard'> {
  const [tier, cases] = scorer === 'eval' ? ['eval', 'phrases'] : ['stand run', 'tasks'];
  return {
    scorer,
    checks: [`${tier} on the training ${cases}`],
    holdout: hasHoldout ? `${tier} on the held-out ${cases}` : undefined,
    scorerGuard: 'the bounds of a step, lint and a second measurement',
  };
}

export function requireText(text: string, label: string): string {
  if (text.trim() === '') throw new CannotCheckError(t('{what} is empty.', { what: label }), t('Give it a value.'));
  return text.trim();
}

export function requireCount(value: number, label: string, minimum: number = 1): void {
  if (Number.isSafeInteger(value) && value >= minimum) return;
  throw new CannotCheckError(
    t('{what} is {value}.', { what: label, value }),
    t('Give a whole number, {least} or more.', { least: minimum }),
  );
}

export interface BudgetLimits {
  hours?: number;
  steps?: number;
}

/** Creates a budget whose `hours` count from now, and whose `steps` count from `stepsTaken`. */
export function createBudget({ hours, steps }: BudgetLimits, stepsTaken: number): ClimbBudget {
  const budget: ClimbBudget = {};
  if (steps !== undefined) {
    requireCount(steps, t('The limit on steps'));
    budget.lastStep = stepsTaken + steps;
  }
  if (hours !== undefined) {
    if (!(hours > 0 && hours <= MAX_HOURS)) {
      throw new CannotCheckError(
        t('The limit on hours is {hours}.', { hours }),
        t('Give a number above 0, up to {count}.', { count: MAX_HOURS }),
      );
    }
    budget.until = new Date(Date.now() + hours * 3_600_000).toISOString();
  }
  return budget;
}
