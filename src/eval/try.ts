import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import type { Project } from '../core/project.js';
import type { Usage } from '../models/types.js';
import { loadOfferedSet } from '../skills/layout.js';
import { NONE } from '../skills/types.js';
import { resolveOfferedSuite } from './evaluate.js';
import { createPickClassifier } from './scoring.js';
import { openSelector } from './open-selector.js';
import { resolveEvalSettings, type EvalOptions } from './settings.js';
import { loadCandidates } from './suite.js';
import { runTrials, type RunControl } from './trials.js';
import type { PickKind, Selector } from './types.js';

export interface TryResult extends Pick<Selector, 'provider' | 'model'> {
  input: string;
  picks: (string | null)[];
  /** Each distinct answer, most frequent first. Only word matching sets `words`. */
  answers: { pick: string; kind: PickKind; trials: number; words?: string[] }[];
  errors: string[];
  /** Set if retrying would not help. */
  nextStep?: string;
  usage: Usage;
  notes: string[];
}

/**
 * Runs the selector on one phrase. Ignores the phrase files, and the config's `repeat`, which applies only to the gate.
 */
export async function tryPhrase(
  project: Project,
  input: string,
  options: EvalOptions,
  control: RunControl = {},
): Promise<TryResult> {
  if (input.trim() === '')
    throw new CannotCheckError(t('The phrase is empty.'), t('Give a task as a user would say it.'));
  const settings = resolveEvalSettings(project, options);
  const loadedCandidates = loadCandidates(project, options, loadOfferedSet(project, options.dir, options.with));
  const suite = { candidates: loadedCandidates, cases: [], notOffered: [], withoutPhrases: [] };
  const { candidates } = await resolveOfferedSuite(suite, settings);
  using selector = await openSelector(settings, candidates, control.signal);
  const plan = { ...settings, ...control, repeat: options.repeat ?? 1, maxErrors: 0 };
  const trials = (await runTrials(selector, [input], plan)).get(input)!;
  const picks = trials.map(({ pick }) => pick);
  const parallelCalls = trials.flatMap((trial) =>
    trial.pick !== null && trial.also ? [trial.pick, ...trial.also].join(', ') : [],
  );
  const failed = trials.filter((trial) => trial.pick === null);
  const getPickKind = createPickClassifier(candidates);
  const answers = [...new Set(picks.filter((pick) => pick !== null))].map((pick) => ({
    pick,
    kind: getPickKind(pick),
    trials: picks.filter((otherPick) => otherPick === pick).length,
    words: pick === NONE ? undefined : selector.listMatchingWords?.(input, pick),
  }));
  return {
    provider: selector.provider,
    model: selector.model,
    input,
    picks,
    answers: answers.sort((a, b) => b.trials - a.trials),
    errors: failed.map(({ error }) => error),
    nextStep: failed.find(({ nextStep }) => nextStep)?.nextStep,
    usage: { ...selector.usage },
    notes: [
      ...selector.notes,
      ...new Set(parallelCalls.map((names) => t('One reply called several skills: {names}.', { names }))),
    ],
  };
}
