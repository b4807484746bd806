import { existsSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { saveTree } from '../git/repository.js';
import { listUnignoredFiles, isAbsent, buildTreeWithChanges } from '../git/snapshot.js';
import { verifyLocks } from '../state/locks.js';
import { computeGain } from '../state/score.js';
import { requireText } from '../state/settings.js';
import { isBudgetUsed, isWithinNoise, listSteps } from '../state/summary.js';
import { appendJournalEntry, writeOutput } from '../state/store.js';
import type { Climb, ClimbContext, StepEntry, StepResult } from '../state/types.js';
import { ClimbCheck } from './check.js';
import {
  filterChangedFiles,
  getWorkingTrees,
  getHeadTrees,
  isEdited,
  reportHiddenEdits,
  formatChangePath,
  type Checkout,
} from './checkout.js';
import { commitWorkingTrees, buildTargetStates, withHeads } from './commit.js';
import { appendHoldoutIfDue } from './holdout.js';
import { evaluateStep, type StepCandidate } from './evaluate-step.js';
import { isGainBeyondNoise } from './acceptance.js';
import { withClimb, type ClimbSession } from './session.js';
import { runTransaction, type TransactionDecision } from './transaction.js';
import { acceptWrittenInputs, recordInputs } from './uncommitted-inputs.js';

interface StepOptions {
  idea: string;
  fix?: boolean;
  /** The caller's reason to reject the edit. The edit is then saved and recorded, but not measured. */
  flaw?: string;
  /** `flaw` in English, for a proposer. */
  englishFlaw?: string;
}

/** Measures the edit in the tree, then commits it or reverts it. When it throws, the edit is still in the tree. */
export function tryStep(context: ClimbContext, options: StepOptions): Promise<StepResult> {
  return withClimb(context, async (session, climb) => {
    const { root } = session.main;
    const { settings } = climb;
    if (isBudgetUsed(climb)) {
      throw new CannotCheckError(
        t('Budget used: the edit was not tried, and is still in the tree.'),
        t('Stop and run bxshef climb report. More is granted with bxshef climb budget --steps N or --hours N.'),
      );
    }
    const checkouts = await session.inspectBest(climb);
    await reportHiddenEdits(checkouts, session.notify);
    if (!options.flaw) {
      verifyLocks(root, climb, 'before');
      if (!isEdited(checkouts)) {
        throw new CannotCheckError(
          t('Nothing has changed since the best step.'),
          t('Edit a file that git does not ignore.'),
        );
      }
    }
    const { entry: initialEntry, unignored } = await beginStep(climb, checkouts, options);
    const result = await runTransaction(
      session,
      checkouts,
      t('step {step}', { step: initialEntry.step }),
      async (transaction) => {
        if (options.flaw) {
          const reasons = { reason: options.flaw, englishReason: options.englishFlaw ?? 'the proposal was not usable' };
          return { ...revertStep(climb, checkouts, { ...initialEntry, ...reasons }), output: '' };
        }
        const check = await ClimbCheck.open(transaction.measurementContext, climb);
        const candidate = { climb, checkouts, entry: initialEntry, unignored };
        const {
          climb: measuredClimb,
          entry,
          output,
        } = await acceptWrittenInputs(checkouts, climb, () => evaluateStep(transaction, check, candidate));
        writeOutput(root, climb.name, 'last.txt', output);
        const decision =
          entry.reason === undefined && entry.score !== null
            ? { ...(await keepStep(check, measuredClimb, checkouts, entry, entry.score)), bestOutput: output }
            : revertStep(measuredClimb, checkouts, entry);
        verifyLocks(root, climb, 'after');
        return { ...decision, output };
      },
    );
    const { entry, output } = result;
    const addedFiles = entry.outcome === 'reverted' ? filterChangedFiles(checkouts, ({ from }) => isAbsent(from)) : [];
    const removed = addedFiles.filter((file) => !existsSync(path.resolve(root, file)));
    if (entry.outcome === 'reverted' && settings.paired && !options.flaw) await prepareBest(session, climb);
    if (entry.outcome === 'kept') await recordInputs(checkouts, climb.name);
    return { climb: result.climb, entry, output, removed };
  });
}

/**
 * Saves the edit under a ref before anything can modify it, and creates its entry with the outcome `reverted` until it
 * is accepted.
 */
async function beginStep(
  climb: Climb,
  checkouts: Checkout[],
  options: StepOptions,
): Promise<Pick<StepCandidate, 'entry' | 'unignored'>> {
  const idea = requireText(options.idea, t('The idea'));
  const step = listSteps(climb.log).length + 1;
  const saved = [];
  const unignored = [];
  for (const checkout of checkouts) {
    const { repository, head } = checkout;
    // A file that the best commit ignores may be a secret. A revert leaves it on disk, so it needs no saved copy.
    const unignoredChanges = await listUnignoredFiles(repository, head.commit, checkout.tree, checkout.changes);
    const tree =
      unignoredChanges.length > 0
        ? await buildTreeWithChanges(repository, checkout.tree, unignoredChanges, 'from')
        : checkout.tree;
    unignored.push(...unignoredChanges.map((change) => formatChangePath(checkouts, checkout, change)));
    const refOptions = { label: `${climb.name}/step-${step}`, message: idea };
    saved.push(tree === head.tree ? null : await saveTree(repository, tree, [head.commit], refOptions));
  }
  const fix = options.fix ?? false;
  const entry: StepEntry = {
    kind: 'step',
    step,
    idea,
    outcome: 'reverted',
    score: null,
    against: climb.best,
    gained: false,
    fix,
    saved,
  };
  return { entry, unignored };
}

type StepDecision = TransactionDecision & Pick<StepResult, 'climb' | 'entry'>;

async function keepStep(
  check: ClimbCheck,
  climb: Climb,
  checkouts: Checkout[],
  evaluatedEntry: StepEntry,
  score: number,
): Promise<StepDecision> {
  const { direction } = climb.settings;
  const entry: StepEntry = {
    ...evaluatedEntry,
    outcome: 'kept',
    gained: isGainBeyondNoise(climb, evaluatedEntry.against, score),
    withinNoise: isWithinNoise(climb, computeGain(direction, evaluatedEntry.against, score)) || undefined,
  };
  const message = `${entry.idea}\n\nStep ${entry.step} of the climb ${climb.name}: ${entry.against} -> ${score}.`;
  const committedClimb = withHeads(climb, await commitWorkingTrees(checkouts, message));
  const holdout = climb.holdout && { baseline: climb.holdout.baseline };
  const updatedClimb = await appendHoldoutIfDue(
    check,
    appendJournalEntry({ ...committedClimb, best: score, holdout }, entry),
  );
  return { climb: updatedClimb, entry, targetStates: buildTargetStates(updatedClimb, getWorkingTrees(checkouts)) };
}

function revertStep(climb: Climb, checkouts: Checkout[], evaluatedEntry: StepEntry): StepDecision {
  const modes = checkouts.map((checkout) => checkout.modes);
  const entry = modes.some((fileModes) => Object.keys(fileModes).length > 0)
    ? { ...evaluatedEntry, modes }
    : evaluatedEntry;
  return {
    climb: appendJournalEntry(climb, entry),
    entry,
    targetStates: buildTargetStates(climb, getHeadTrees(checkouts)),
  };
}

/** Runs `--prepare` on the best commit, since after a revert the build output still belongs to the rejected edit. */
async function prepareBest(session: ClimbSession, climb: Climb): Promise<void> {
  if (climb.settings.prepare === undefined) return;
  await runTransaction(
    session,
    await session.inspect(climb.repositories),
    '--prepare',
    async ({ measurementContext }) => {
      const prepareFailure = await (await ClimbCheck.open(measurementContext, climb)).prepare();
      if (prepareFailure) session.notify(t('After the revert, {failure}.', { failure: prepareFailure.failure }));
      return {};
    },
  );
}
