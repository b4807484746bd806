import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { t } from '../../core/messages.js';
import { tryGit } from '../git/run.js';
import { toCommandSettings } from '../scorers/index.js';
import {
  describeLockChanges,
  hashLockedFiles,
  isLocked,
  diffLockDigests,
  validateLocks,
  verifyLocks,
} from '../state/locks.js';
import { formatMinGain } from '../state/score.js';
import { mergeSettings, requireCount, requireText, type SettingsChange } from '../state/settings.js';
import { getClimbDirectory, appendJournalEntry, writeOutput } from '../state/store.js';
import type { Climb, ClimbContext, RelockEntry, ClimbSettings } from '../state/types.js';
import { measureBaseline } from './baseline.js';
import { ClimbCheck } from './check.js';
import { getWorkingTrees, requireBranches, requireCleanTree, type Checkout } from './checkout.js';
import { commitWorkingTrees, buildTargetStates, withHeads } from './commit.js';
import { appendHoldoutIfDue, isHoldoutAffected, measureHoldoutAtStart } from './holdout.js';
import { withClimb } from './session.js';
import { runTransaction } from './transaction.js';
import { recordInputs } from './uncommitted-inputs.js';

/** Accepts a changed check and manual commits, and measures the head again. */
export function relockClimb(
  context: ClimbContext,
  { why: reason, repeat, ...change }: SettingsChange & { why: string; repeat?: number },
): Promise<{ climb: Climb; entry: RelockEntry; warnings: string[] }> {
  return withClimb(context, async (session, climb) => {
    const { root } = session.main;
    const why = requireText(reason, '--why');
    if (repeat !== undefined) requireCount(repeat, '--repeat');
    const settings = applySettingsChange(root, climb, change);
    const checkouts = await session.inspect(climb.repositories);
    requireBranches(climb, checkouts);
    requireCleanTree(
      checkouts,
      t('relock commits locked files only. Stash the rest, or commit it by hand to have it adopted.'),
      (file) => isLocked(root, settings.locks, file) || isLocked(root, climb.settings.locks, file),
    );
    const locked = hashLockedFiles(root, settings.locks);
    const files = diffLockDigests(climb.locked, locked);
    const changes = describeChanges(climb.settings, settings);
    if (files.length > 0) changes.push(t('locked files: {files}', { files: describeLockChanges(files) }));
    const adopted = await listManualCommits(climb, checkouts);
    const holdoutChanged = isHoldoutAffected(climb.settings, settings, files);

    const decision = await runTransaction(session, checkouts, 'relock', async (transaction) => {
      // The cost and the noise of the previous check do not apply to a different one.
      const isSameCheck = isDeepStrictEqual(getCheckIdentity(settings), getCheckIdentity(climb.settings));
      const skipsNoiseMeasurement = repeat === undefined ? isSameCheck && settings.skipsNoiseMeasurement : repeat === 1;
      const isPaid = (isSameCheck && settings.isPaid) || undefined;
      const check = await ClimbCheck.open(transaction.measurementContext, {
        ...climb,
        settings: { ...settings, isPaid },
      });
      let holdout = climb.holdout;
      if (holdout && holdoutChanged)
        holdout = { baseline: await measureHoldoutAtStart(transaction, climb, checkouts, check) };
      else if (holdout && changes.length + adopted.length > 0) holdout = { baseline: holdout.baseline };
      const baseline = await measureBaseline(
        check,
        () => transaction.swapTo(getWorkingTrees(checkouts)),
        session.notify,
        repeat ?? (skipsNoiseMeasurement ? 1 : undefined),
      );
      const { best, secondsPerStep, output, warnings } = baseline;
      const keepsNoise = baseline.noise === undefined && isSameCheck;
      const { noise, noiseMeasuredAt } = keepsNoise ? climb : { noise: baseline.noise, noiseMeasuredAt: best };
      const entry: RelockEntry = { kind: 'relock', why, before: climb.best, score: best, changes, adopted };
      const committedClimb = withHeads(
        climb,
        await commitWorkingTrees(checkouts, `Relock the climb ${climb.name}\n\n${why}`),
      );
      const learnedSettings = { ...check.getLearnedSettings(), skipsNoiseMeasurement };
      const measuredClimb = {
        ...committedClimb,
        settings: learnedSettings,
        locked,
        holdout,
        best,
        noise,
        noiseMeasuredAt,
        secondsPerStep,
      };
      const updatedClimb = await appendHoldoutIfDue(check, appendJournalEntry(measuredClimb, entry));
      verifyLocks(root, { settings, locked }, 'after');
      return {
        climb: updatedClimb,
        entry,
        warnings,
        targetStates: buildTargetStates(updatedClimb, getWorkingTrees(checkouts)),
        bestOutput: output,
      };
    });
    writeOutput(root, climb.name, 'last.txt', decision.bestOutput);
    await recordInputs(checkouts, climb.name);
    return decision;
  });
}

const getCheckIdentity = ({ checks, scorePattern, prepare }: ClimbSettings): unknown[] => [
  checks,
  scorePattern,
  prepare,
];

function applySettingsChange(
  root: string,
  { name, settings: storedSettings }: Climb,
  change: SettingsChange,
): ClimbSettings {
  const previousSettings = change.checks ? toCommandSettings(name, storedSettings) : storedSettings;
  const baseSettings = { ...previousSettings };
  const overrides = { ...change };
  // An empty value unsets the setting.
  for (const key of ['scorePattern', 'prepare'] as const)
    if (overrides[key] === '') baseSettings[key] = overrides[key] = undefined;
  // A command that replaces one in `mustMatch` inherits that requirement.
  if (previousSettings.checks.every((check) => previousSettings.mustMatch?.includes(check)))
    baseSettings.mustMatch = [...previousSettings.mustMatch!, ...(overrides.checks ?? [])];
  const settings = mergeSettings(root, baseSettings, overrides);
  validateLocks(
    root,
    settings.locks.filter((lock) => !previousSettings.locks.includes(lock)),
    getClimbDirectory(root, name),
  );
  return settings;
}

function describeChanges(before: ClimbSettings, after: ClimbSettings): string[] {
  const formatQuotedList = (list: string[]): string => list.map((item) => `"${item}"`).join(', ') || t('none');
  const formatters: Record<string, (settings: ClimbSettings) => string> = {
    check: ({ checks }) => formatQuotedList(checks),
    score: ({ scorePattern }) => scorePattern ?? t('the last line'),
    'no-match': ({ noMatch }) => noMatch ?? t('as the baseline showed'),
    prepare: ({ prepare }) => prepare ?? t('none'),
    guards: ({ guards }) => formatQuotedList(guards),
    locks: ({ locks }) => formatQuotedList(locks),
    runs: ({ runs }) => String(runs),
    paired: ({ paired }) => (paired ? t('yes') : t('no')),
    'min-gain': ({ minGain }) => formatMinGain(minGain),
    timeout: ({ timeoutSeconds }) => t('{timeoutSeconds} s', { timeoutSeconds }),
  };
  return Object.entries(formatters)
    .filter(([, format]) => format(before) !== format(after))
    .map(([name, format]) => `${name}: ${format(before)} → ${format(after)}`);
}

async function listManualCommits(climb: Climb, checkouts: Checkout[]): Promise<string[]> {
  const commits: string[] = [];
  for (const [index, { repository, head }] of checkouts.entries()) {
    const measuredCommit = climb.repositories[index]?.head;
    if (measuredCommit === head.commit) continue;
    const prefix = index === 0 ? '' : `${path.basename(repository.root)}: `;
    const commitLog = await tryGit(repository, [
      'log',
      '--no-show-signature',
      '--format=%h %s',
      `${measuredCommit}..HEAD`,
      '--',
    ]);
    commits.push(
      ...(commitLog || t('a reset to {commit}', { commit: head.commit.slice(0, 7) }))
        .split('\n')
        .map((line) => prefix + line),
    );
  }
  return commits;
}
