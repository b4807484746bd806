import { t } from '../core/messages.js';
import { computeSum } from '../core/numbers.js';
import { formatDidYouMean } from '../core/spelling.js';
import { createEmptyUsage } from '../models/types.js';
import { NONE } from '../skills/types.js';
import { evaluateGate, describeInsufficientSample, type Thresholds } from './gate.js';
import { getAnsweredPicks, isHit, computeSkillResults, groupMisselections, computeEvalTotals } from './scoring.js';
import type { Case, CaseResult, EvalResult, Selector, Suite, Trial } from './types.js';

const MAX_LISTED_WORDS = 6;

/** A selector, or only its provider and model if the answers were recorded. */
type AnswerSource = Pick<Selector, 'provider' | 'model'> & Partial<Selector>;

export function buildEvalResult(
  suite: Suite,
  thresholds: Thresholds,
  answerSource: AnswerSource,
  trialsByInput: Map<string, Trial[]>,
): EvalResult {
  const cases = suite.cases.map((phrase) => buildCaseResult(phrase, trialsByInput.get(phrase.input)!, answerSource));
  const totals = computeEvalTotals(cases);
  const ownNames = suite.candidates.filter(({ competitor }) => !competitor).map(({ name }) => name);
  // An expected skill that is not offered stays in the table, so that `--min-skill` still applies to it.
  const expected = new Set(cases.flatMap((phrase) => phrase.expected));
  const hiddenNames = suite.notOffered.map(({ name }) => name).filter((name) => expected.has(name));
  const skills = computeSkillResults([...ownNames, ...hiddenNames], cases);
  const { gate, reasons } = evaluateGate(totals, skills, thresholds);
  const trials = suite.cases.flatMap(({ input }) => trialsByInput.get(input)!);
  const answered = trials.filter((trial) => trial.pick !== null);
  const failed = trials.filter((trial) => trial.pick === null);
  const cached = answered.filter(({ source }) => source === 'cached');
  const notes = [
    ...(answerSource.notes ?? []),
    ...describeUnofferedExpectations(suite, cases),
    describeParallelCalls(cases),
    gate === 'passed' || gate === 'failed' ? describeInsufficientSample(totals, thresholds.min) : undefined,
  ];
  return {
    provider: answerSource.provider,
    model: answerSource.model,
    ...totals,
    gate,
    reasons,
    nextStep: gate === 'inconclusive' ? failed.find(({ nextStep }) => nextStep)?.nextStep : undefined,
    min: thresholds.min,
    minSkill: thresholds.minSkill ?? null,
    repeat: thresholds.repeat,
    cached: cached.length,
    resumed: answered.filter(({ source }) => source === 'resumed').length,
    recordedOn: cached.length > 0 && cached.length === trials.length ? findOldestAnswerDate(cached) : undefined,
    usage: { ...(answerSource.usage ?? createEmptyUsage()) },
    skills,
    withoutPhrases: suite.withoutPhrases,
    notOffered: suite.notOffered,
    unconfirmed: suite.unconfirmed,
    thefts: groupMisselections(cases, suite.candidates),
    notes: notes.filter((note) => note !== undefined),
    cases,
  };
}

function buildCaseResult(phrase: Case, trials: Trial[], answerSource: AnswerSource): CaseResult {
  const calls = trials.map((trial) => (trial.pick === null ? [] : [trial.pick, ...(trial.also ?? [])]));
  // A reply is scored by its first wrong call, so that calling every skill is not a hit.
  const picks = calls.map((names) => names.find((name) => !isHit(phrase, name)) ?? names[0] ?? null);
  const calledTogether = calls.filter((names) => names.length > 1);
  const answers = getAnsweredPicks({ picks });
  const misses = answers.filter((pick) => !isHit(phrase, pick));
  const errors = trials.flatMap((trial) => (trial.pick === null ? [trial.error] : []));
  const involvedSkills = [...new Set([...misses, ...phrase.expected])].filter((name) => name !== NONE);
  const listMatchingWords =
    misses.length > 0 ? answerSource.listMatchingWords?.bind(answerSource, phrase.input) : undefined;
  return {
    ...phrase,
    picks,
    hits: answers.length - misses.length,
    unstable: new Set(answers).size > 1,
    errors: errors.length > 0 ? errors : undefined,
    calledTogether: calledTogether.length > 0 ? calledTogether : undefined,
    words:
      listMatchingWords &&
      involvedSkills.map((skill) => ({ skill, words: listMatchingWords(skill).slice(0, MAX_LISTED_WORDS) })),
  };
}

function findOldestAnswerDate(answers: readonly { at?: string }[]): string | null {
  return answers.map(({ at = '' }) => at.slice(0, 10)).sort()[0] || null;
}

function describeParallelCalls(cases: readonly CaseResult[]): string | undefined {
  const count = computeSum(cases.map(({ calledTogether = [] }) => calledTogether.length));
  if (count === 0) return undefined;
  return t(
    'In {count, plural, one {# trial} other {# trials}} the model called several skills at once. That is a hit only when all of them are right.',
    { count },
  );
}

/**
 * Returns a note for each expected name that is not offered. Otherwise a misspelled label would look like a weak
 * description.
 */
function describeUnofferedExpectations({ candidates }: Suite, cases: CaseResult[]): string[] {
  const offeredNames = new Set([NONE, ...candidates.map(({ name }) => name)]);
  const unwinnableCases = cases.filter(
    ({ hits, expected }) => hits === 0 && !expected.some((name) => offeredNames.has(name)),
  );
  return [...new Set(unwinnableCases.flatMap(({ expected }) => expected))].map(
    (name) =>
      t('Some phrases expect "{name}", which is not offered, so they can only miss.', { name }) +
      formatDidYouMean(name, offeredNames),
  );
}
