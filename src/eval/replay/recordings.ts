import { readdirSync } from 'node:fs';
import path from 'node:path';
import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { isDirectory } from '../../core/paths.js';
import {
  computeDigest,
  readAnswerFile,
  listChangedTuningFlags,
  computeTrialKey,
  type AnswerFile,
  type Origin,
} from '../answers/answer-file.js';
import { computeSkillDigests } from '../answers/cache.js';
import { DEFAULT_ENDPOINT, getChangedConditions, getEndpointId } from '../answers/conditions.js';
import { getModelFingerprint } from '../model-prompt.js';
import type { EvalPlan } from '../settings.js';
import type { RecordingConditions, Suite, Trial } from '../types.js';

const MAX_LISTED_NAMES = 5;

interface Recording extends Required<AnswerFile> {
  /** The digest of the selector's fingerprint. */
  id: string;
}

export interface RecordingFilter {
  provider?: string;
  model?: string;
  /** Resolves the current settings for a provider or agent that has recordings. */
  resolveRequirements: (provider: Origin['provider']) => Promise<ReplayRequirements>;
}

export interface ReplayRequirements {
  /** Undefined if the settings give no URL. */
  url: string | undefined;
  conditions: RecordingConditions;
  suite: Suite;
}

/** The trials of a recording that covers the suite, or in `replayFailure` the reason that none does. */
type Replay = { origin: Origin; suite: Suite; trials: Map<string, Trial[]> } | { replayFailure: string };

/**
 * Searches the cache `directory` for a recording that matches `filter` and covers the suite, without opening a
 * selector. The latest match wins. Returns undefined if `directory` has no answer files.
 */
export async function findReplay(
  directory: string,
  plan: EvalPlan,
  filter: RecordingFilter,
): Promise<Replay | undefined> {
  const files = readAnswerFiles(directory);
  if (files.length === 0) return undefined;
  const allRecordings = files.filter((file): file is Recording => file.origin !== undefined);
  if (allRecordings.length === 0) return { replayFailure: t('The recorded answers do not name their model.') };
  const byProvider = Map.groupBy(
    allRecordings.filter(({ origin }) => matchesFilter(origin, filter)),
    ({ origin }) => origin.provider,
  );
  if (byProvider.size === 0) {
    const models = formatNames([...new Set(allRecordings.map(({ origin }) => `${origin.model} (${origin.provider})`))]);
    const configuredModel = [filter.provider, filter.model].filter(Boolean).join(':');
    return {
      replayFailure: t('The recorded answers are by {models}, and the settings name {named}.', {
        models,
        named: configuredModel,
      }),
    };
  }
  const matches: RecordingMatch[] = [];
  for (const [provider, recordings] of byProvider) {
    const requirements = await filter.resolveRequirements(provider);
    for (const recording of selectByEndpoint(recordings, requirements))
      matches.push(compareRecording(recording, requirements, plan));
  }
  const [bestMatch] = matches.sort(
    (a, b) => a.changeCount - b.changeCount || a.missing.length - b.missing.length || b.time - a.time,
  );
  if (!bestMatch)
    return { replayFailure: t('The recorded answers come from another endpoint than the settings name.') };
  if (bestMatch.changeCount > 0 || bestMatch.missing.length > 0)
    return { replayFailure: describeMismatch(bestMatch, plan.repeat) };
  if (!isEndpointAmbiguous(bestMatch.origin, matches)) return bestMatch;
  return {
    replayFailure: t(
      'The recorded answers of {model} come from several endpoints. Set "eval.url", or delete the other files.',
      {
        model: bestMatch.origin.model!,
      },
    ),
  };
}

/**
 * Returns the recordings of the configured endpoint. If no URL is set and the default endpoint has none, returns all of
 * them.
 */
function selectByEndpoint(recordings: Recording[], { url }: ReplayRequirements): Recording[] {
  const createEndpointFilter =
    (endpoint: string) =>
    ({ origin }: Recording): boolean =>
      origin.conditions?.endpoint === endpoint;
  if (url === undefined)
    return recordings.some(createEndpointFilter(DEFAULT_ENDPOINT))
      ? recordings.filter(createEndpointFilter(DEFAULT_ENDPOINT))
      : recordings;
  const isFromUrl = createEndpointFilter(getEndpointId(url));
  return recordings.filter((recording) => !recording.origin.conditions || isFromUrl(recording));
}

function isEndpointAmbiguous({ provider, model }: Origin, matches: RecordingMatch[]): boolean {
  const sameModel = matches.filter(({ origin }) => origin.provider === provider && origin.model === model);
  return new Set(sameModel.flatMap(({ origin }) => origin.conditions?.endpoint ?? [])).size > 1;
}

/**
 * Whether a model recording without `conditions` has a different fingerprint. Its URL is stored only in the digest that
 * names the file.
 */
function hasOtherFingerprint({ id, origin }: Recording, { url, suite }: ReplayRequirements): boolean {
  const { provider, model, tuning, conditions } = origin;
  if (conditions || url === undefined || (provider !== 'openai' && provider !== 'anthropic')) return false;
  const settings = { provider, url, model: model!, reasoningEffort: tuning?.reasoningEffort };
  return id !== computeDigest(getModelFingerprint(settings, suite.candidates));
}

function matchesFilter(origin: Origin, { provider = origin.provider, model }: RecordingFilter): boolean {
  return provider === origin.provider && (model === undefined || [origin.model, origin.askedModel].includes(model));
}

function describeMismatch(
  { origin, trials, skills: { edited, added, removed }, flags, missing }: RecordingMatch,
  repeat: number,
): string {
  const unansweredPhrases = missing.filter((input) => trials.get(input)!.length === 0).map((input) => `"${input}"`);
  const count = missing.length - unansweredPhrases.length;
  return [
    t('The recorded answers of {model} do not cover this run.', { model: origin.model ?? origin.provider }),
    edited.length > 0 && t('Skills edited since: {names}.', { names: formatNames(edited) }),
    added.length > 0 && t('Skills added since: {names}.', { names: formatNames(added) }),
    removed.length > 0 && t('Skills removed since: {names}.', { names: formatNames(removed) }),
    flags.length > 0 && t('Settings changed since: {names}.', { names: formatNames(flags) }),
    unansweredPhrases.length > 0 &&
      t('Phrases with no answer: {phrases}.', { phrases: formatNames(unansweredPhrases) }),
    count > 0 &&
      t('Fewer than {repeat} trials are recorded for {count, plural, one {# phrase} other {# phrases}}.', {
        repeat,
        count,
      }),
  ]
    .filter(Boolean)
    .join(' ');
}

function readAnswerFiles(directory: string): (AnswerFile & Pick<Recording, 'id'>)[] {
  if (!isDirectory(directory)) return [];
  return readdirSync(directory)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => ({ id: path.basename(name, '.jsonl'), ...readAnswerFile(path.join(directory, name)) }))
    .filter(({ id, origin }) => origin !== undefined || /^[\da-f]{32}$/.test(id));
}

interface RecordingMatch {
  origin: Origin;
  suite: Suite;
  trials: Map<string, Trial[]>;
  skills: Record<'edited' | 'added' | 'removed', string[]>;
  flags: string[];
  /** How many skills and flags differ. */
  changeCount: number;
  /** The phrases with fewer than `repeat` recorded trials. */
  missing: string[];
  /** Timestamp of the latest answer, in milliseconds. */
  time: number;
}

function compareRecording(
  recording: Recording,
  requirements: ReplayRequirements,
  { repeat, tuning }: EvalPlan,
): RecordingMatch {
  const { origin, answers } = recording;
  const { suite, conditions } = requirements;
  const { candidates, cases } = suite;
  const flags = [
    ...listChangedTuningFlags(origin, tuning),
    ...(origin.conditions ? getChangedConditions(origin.conditions, conditions) : []),
  ];
  const recordedDigests = new Map(Object.entries(origin.skills));
  const currentDigests = new Map(Object.entries(computeSkillDigests(candidates, origin.readsFiles)));
  const skills = {
    edited: [...currentDigests.keys()].filter(
      (name) => recordedDigests.has(name) && recordedDigests.get(name) !== currentDigests.get(name),
    ),
    added: [...currentDigests.keys()].filter((name) => !recordedDigests.has(name)),
    removed: [...recordedDigests.keys()].filter((name) => !currentDigests.has(name)),
  };
  const changedSkillCount = Object.values(skills).flat().length;
  if (changedSkillCount === 0 && hasOtherFingerprint(recording, requirements)) flags.push('--url');
  const getRecordedTrials = (input: string): Trial[] =>
    Array.from({ length: repeat }, (_, repeatIndex) => answers.get(computeTrialKey(input, repeatIndex))).flatMap(
      (answer) => (answer ? [{ ...answer, source: 'cached' as const }] : []),
    );
  const trials = new Map(cases.map(({ input }) => [input, getRecordedTrials(input)]));
  return {
    origin,
    suite,
    trials,
    skills,
    flags,
    changeCount: changedSkillCount + flags.length,
    missing: [...trials.keys()].filter((input) => trials.get(input)!.length < repeat),
    time: [...answers.values()].reduce((latest, { at = '' }) => Math.max(latest, Date.parse(at) || 0), 0),
  };
}

function formatNames(items: readonly string[]): string {
  return formatTruncatedList(items, MAX_LISTED_NAMES);
}
