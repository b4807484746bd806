import * as z from 'zod/mini';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import { computeMean } from '../core/numbers.js';
import { isSignificant, runPermutationTest } from '../core/statistics/permutation.js';
import { toPhraseKey } from '../skills/phrases.js';
import { NONE } from '../skills/types.js';
import { getAnsweredPicks, isHit } from './scoring.js';
import { createInvalidResultError, readResultJson } from './stored-result.js';
import type { CaseResult, BaselineComparison, EvalResult, Suite } from './types.js';

/** Matches Russian UTF-8 text that a console decoded as code page 866 or 1251. */
const MOJIBAKE = /(?:[╨╤].){3}|(?:[РС][^а-яА-Я ]){3}/;

const baselineSchema = z.object({
  provider: z.optional(z.string()),
  model: z.nullish(z.string()),
  cases: z.array(
    z.object({
      input: z.string(),
      expected: z.optional(z.union([z.array(z.string()), z.string()])),
      picks: z.array(z.nullable(z.string())),
    }),
  ),
});

/** An earlier result of one selector, reduced to its answers. */
type Baseline = z.infer<typeof baselineSchema>;

/** Reads the earlier result in `file`. Returns a function that adds the `baseline` comparison to a new result. */
export function createBaselineComparer(file: string, suite: Suite): (result: EvalResult) => EvalResult {
  const baselines = readBaselines(file);
  return ({ cases, ...result }) => {
    const sameSelectorBaseline = baselines.find(
      ({ provider, model = null }) => provider === result.provider && model === result.model,
    );
    const baseline = compareWithBaseline(excludeRenamedSkills(sameSelectorBaseline ?? baselines[0]!, suite), cases);
    if (!baseline)
      result.notes.push(t('No phrase was answered both here and in the baseline, so nothing was compared.'));
    else if (!sameSelectorBaseline) {
      result.notes.push(
        t('The baseline is from another selector ({selector}), which may explain any change.', {
          selector: baseline.against,
        }),
      );
    }
    return { ...result, baseline, cases };
  };
}

function readBaselines(file: string): Baseline[] {
  const stored = readResultJson(file);
  const { data: baselines } = z.array(baselineSchema).safeParse(stored.selectors ?? [stored]);
  if (!baselines?.[0]) throw createInvalidResultError(file);
  if (!baselines[0].cases.some(({ input }) => MOJIBAKE.test(input))) return baselines;
  throw new CannotCheckError(
    t("The phrases in {file} are garbled: PowerShell's > saved them in the console's code page.", { file }),
    t('Run [Console]::OutputEncoding = [Text.Encoding]::UTF8, then save the baseline again.'),
  );
}

/**
 * Replaces with null each correct pick of a skill that has since been renamed or removed. It would otherwise count as a
 * miss, and the rename would appear to be an improvement.
 */
function excludeRenamedSkills(baseline: Baseline, { candidates, notOffered, cases }: Suite): Baseline {
  const names = new Set([NONE, ...[...candidates, ...notOffered].map(({ name }) => name)]);
  for (const name of cases.flatMap(({ expected }) => expected)) names.add(name);
  const filteredCases = baseline.cases.map(({ input, expected = [], picks }) => {
    const isRemovedSkill = (pick: string): boolean => [expected].flat().includes(pick) && !names.has(pick);
    return { input, picks: picks.map((pick) => (pick === null || isRemovedSkill(pick) ? null : pick)) };
  });
  return { ...baseline, cases: filteredCases };
}

/**
 * Compares the phrases that both runs answered, or returns undefined if there are none. Baseline picks are scored
 * against the current expectations, so a label edit is not reported as a change in the skills.
 */
function compareWithBaseline(baseline: Baseline, cases: readonly CaseResult[]): BaselineComparison | undefined {
  const baselineAnswers = new Map(
    baseline.cases.map((result) => [toPhraseKey(result.input), getAnsweredPicks(result)]),
  );
  const currentCases = Map.groupBy(cases, ({ input }) => toPhraseKey(input));

  const pairs = [...currentCases].flatMap(([key, entries]) => {
    const computeHitRate = (getAnswers: (entry: CaseResult) => string[]): number =>
      computeMean(entries.flatMap((entry) => getAnswers(entry).map((pick) => Number(isHit(entry, pick)))));
    const pair = {
      input: entries[0]!.input,
      before: computeHitRate(() => baselineAnswers.get(key) ?? []),
      after: computeHitRate(getAnsweredPicks),
    };
    return Number.isNaN(pair.before + pair.after) ? [] : [pair];
  });
  if (pairs.length === 0) return undefined;
  const pValue = runPermutationTest(
    pairs.map((pair) => ({ before: [pair.before], after: [pair.after] })),
    'change',
  );
  const [before, after] = [computeMean(pairs.map((pair) => pair.before)), computeMean(pairs.map((pair) => pair.after))];
  return {
    against: [baseline.provider, baseline.model].filter(Boolean).join(' '),
    compared: pairs.length,
    before,
    after,
    added: [...currentCases.keys()].filter((key) => !baselineAnswers.has(key)).length,
    removed: [...baselineAnswers.keys()].filter((key) => !currentCases.has(key)).length,
    fixed: pairs.filter((pair) => pair.before <= 0.5 && pair.after > 0.5).map(({ input }) => input),
    broken: pairs.filter((pair) => pair.before > 0.5 && pair.after <= 0.5).map(({ input }) => input),
    pValue,
    change: !isSignificant(pValue) ? 'within-noise' : after > before ? 'better' : 'worse',
  };
}
