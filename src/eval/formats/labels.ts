import { AGENTS, isAgentName } from '../../agent/agents.js';
import { formatAlternatives } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { NONE } from '../../skills/types.js';
import { formatRatio } from '../gate.js';
import { getAnsweredPicks } from '../scoring.js';
import type {
  CaseResult,
  BaselineComparison,
  EvalResult,
  PhraseExpectation,
  Gate,
  PickKind,
  Misselection,
} from '../types.js';

// Text shared by the output formats. It contains unescaped user text, which each format must escape.

export function formatGateLabel(gate: Gate): string {
  return { passed: 'passed', failed: 'FAILED', 'not-enforced': t('no verdict'), inconclusive: 'INCONCLUSIVE' }[gate];
}

/** Returns the suffix for the name of a skill from outside the set, or an empty string. */
export function formatPickKindSuffix(kind: PickKind): string {
  if (kind === 'competitor') return ` (${t('a competitor')})`;
  return kind === 'built-in' ? ` (${t('built-in')})` : '';
}

export function formatPickLabel(pick: string | null | undefined): string {
  return pick ?? t('error');
}

export function formatSelectorLabel({ provider, model }: Pick<EvalResult, 'provider' | 'model'>): string {
  if (provider === 'offline') return t('offline word matching, not a model');
  const title = isAgentName(provider) ? AGENTS[provider].title : provider;
  return model === null ? title : `${model} (${title})`;
}

export function formatEvalSummaryLine(result: EvalResult): string {
  const { gate, reasons, min } = result;
  const verdict =
    gate === 'passed' ? t('passed --min {min}', { min }) : `${formatGateLabel(gate)}: ${reasons.join('; ')}`;
  return `eval: ${formatMeasurement(result)}; ${verdict}`;
}

export function formatMeasurement(result: EvalResult): string {
  const { score, hits, trials, errors, interval } = result;
  const parts = [
    score === null
      ? t('no score')
      : `${hits}/${trials - errors} = ${formatRatio(score)} (95%: ${formatInterval(interval, score)})`,
    errors > 0 && t('{errors, plural, one {# error} other {# errors}}', { errors }),
    formatSelectorAttribution(result),
    formatRecordingDate(result),
  ];
  return parts.filter(Boolean).join(', ');
}

export function formatSelectorAttribution(result: Pick<EvalResult, 'provider' | 'model'>): string {
  return t('by {selector}', { selector: formatSelectorLabel(result) });
}

/** Formats the interval with two decimals, or with three if rounding would exclude `score`. */
function formatInterval([low, high]: EvalResult['interval'], score: number): string {
  const [from, to, roundedScore] = [low.toFixed(2), high.toFixed(2), Number(formatRatio(score))];
  if (Number(from) <= roundedScore && roundedScore <= Number(to)) return `${from}-${to}`;
  return `${formatRatio(low)}-${(Math.ceil(high * 1000) / 1000).toFixed(3)}`;
}

function formatRecordingDate({ recordedOn }: EvalResult): string {
  if (recordedOn === undefined) return '';
  return recordedOn === null ? t('as recorded on an unknown day') : t('as recorded on {day}', { day: recordedOn });
}

export function formatExpectation({ expected, rejected }: PhraseExpectation): string {
  return rejected === undefined ? formatAlternatives(expected) : t('not {skill}', { skill: rejected });
}

export function formatUsageLine({ phrases, repeat, cached, resumed, usage, provider }: EvalResult): string {
  const { requests, inputTokens: input, cachedInputTokens: reused, outputTokens: output } = usage;
  const tokens =
    reused > 0
      ? t('tokens: {input} in ({reused} from the prompt cache), {output} out', { input, reused, output })
      : t('tokens: {input} in, {output} out', { input, output });
  return [
    t('{phrases, plural, one {# phrase} other {# phrases}}, {repeat, plural, one {# trial} other {# trials}} each', {
      phrases,
      repeat,
    }),
    cached > 0 && t('{cached, plural, one {# trial} other {# trials}} cached', { cached }),
    resumed > 0 && t('{resumed, plural, one {# trial} other {# trials}} resumed from an interrupted run', { resumed }),
    provider !== 'offline' && t('{requests, plural, one {# request} other {# requests}}', { requests }),
    provider !== 'offline' && tokens,
  ]
    .filter(Boolean)
    .join('; ');
}

export function formatMisselectionHeading({ thief, thiefKind, victims, trials }: Misselection): string {
  const [taker, owners] = [thief + formatPickKindSuffix(thiefKind), formatAlternatives(victims)];
  if (thief === NONE)
    return t('<none>: no skill was picked for {trials, plural, one {# trial} other {# trials}} of {owners}', {
      trials,
      owners,
    });
  if (victims.length === 0)
    return t('{taker} took {trials, plural, one {# trial} other {# trials}} marked should_trigger: false', {
      taker,
      trials,
    });
  return t('{taker} took {trials, plural, one {# trial} other {# trials}} from {owners}', { taker, trials, owners });
}

/** Lists the details of a miss: unstable picks, parallel calls and matched words. */
export function listMissRemarks(miss: CaseResult): string[] {
  const parallelCallRemarks = new Set(
    miss.calledTogether?.map((names) => t('called at once: {names}', { names: names.join(', ') })),
  );
  return [formatInstability(miss), ...parallelCallRemarks, formatMatchedWords(miss)].filter(Boolean);
}

/** Formats the count of each pick. Returns an empty string if all repeats gave the same answer. */
function formatInstability(result: CaseResult): string {
  if (!result.unstable) return '';
  const answers = getAnsweredPicks(result);
  const counts = [...new Set(answers)].map((pick) => `${pick} ${answers.filter((answer) => answer === pick).length}`);
  return t('unstable: {counts}', { counts: counts.join(', ') });
}

export function formatMatchedWords({ words = [] }: Pick<CaseResult, 'words'>): string {
  return words
    .map(({ skill, words: sharedWords }) =>
      sharedWords.length > 0
        ? t('{skill} has {words}', { skill, words: sharedWords.join(', ') })
        : t('{skill} has none of its words', { skill }),
    )
    .join('; ');
}

export function buildSkillRows({ skills }: EvalResult): string[][] {
  const rows = skills
    .filter(({ phrases, precision }) => phrases > 0 || precision !== null)
    .map(({ name, phrases, recall, precision }) => [
      name,
      String(phrases),
      formatRatio(recall),
      formatRatio(precision),
    ]);
  return rows.length > 0 ? [[t('skill'), t('phrases'), t('recall'), t('precision')], ...rows] : [];
}

export function listEvalWarnings({ skills, withoutPhrases, notOffered, unconfirmed, notes }: EvalResult): string[] {
  const neverPicked = skills.filter((skill) => skill.neverPicked).map(({ name }) => name);
  const formatNameList = (label: string, names: string[]): string[] =>
    names.length > 0 ? [`${label}: ${names.join(', ')}`] : [];
  const notOfferedLabels = notOffered.map(({ name, reason }) => `${name} (${reason})`);
  return [
    ...formatNameList(t('Never picked for their own phrases'), neverPicked),
    ...formatNameList(t('No phrases expect'), withoutPhrases),
    ...formatNameList(t('Not offered'), notOfferedLabels),
    ...(unconfirmed
      ? [t('Harvested phrases left out until you confirm them (bxshef eval confirm): {unconfirmed}', { unconfirmed })]
      : []),
    ...notes,
  ];
}

export function formatBaselineSummary(comparison: BaselineComparison): string {
  const { compared, before, after, fixed, broken, change, pValue, added, removed } = comparison;
  const trend = {
    better: t('better, beyond noise'),
    worse: t('worse, beyond noise'),
    'within-noise': t('within noise'),
  }[change];
  const pValueText = pValue < 0.001 ? 'p < 0.001' : `p = ${pValue.toFixed(3)}`;
  const line = t(
    'Baseline: {before} to {after} on {compared, plural, one {# shared phrase} other {# shared phrases}}, {trend} ({pValue}); {fixed} fixed, {broken} broken',
    {
      before: formatRatio(before),
      after: formatRatio(after),
      compared,
      trend,
      pValue: pValueText,
      fixed: fixed.length,
      broken: broken.length,
    },
  );
  return added + removed > 0 ? `${line}; ${t('{added} new and {removed} gone', { added, removed })}` : line;
}

/** Formats a line for each broken or fixed phrase. `formatPhrase` can truncate the phrase. */
export function formatChangedPhrases(
  { broken, fixed }: BaselineComparison,
  formatPhrase = (input: string): string => input,
): string[] {
  return [
    ...broken.map((input) => t('broken: "{phrase}"', { phrase: formatPhrase(input) })),
    ...fixed.map((input) => t('fixed: "{phrase}"', { phrase: formatPhrase(input) })),
  ];
}
