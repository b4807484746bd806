import { t } from '../../core/messages.js';
import { formatRatio } from '../gate.js';
import type { EvalResult } from '../types.js';
import { formatExpectation, formatGateLabel, formatPickLabel } from './labels.js';

// Builds the tables of a run with multiple selectors, as rows of text with the header row first.

/** Formats a selector in the syntax of `--selector`. */
export function formatColumnLabel({ provider, model }: EvalResult): string {
  return model === null ? provider : `${provider}:${model}`;
}

/** Returns each skill's recall under each selector, followed by rows for the score and the gate. */
export function buildRecallRows({ skills, phrases: total, selectors = [] }: EvalResult): string[][] {
  const rows = skills.flatMap(({ name, phrases }, index) =>
    phrases > 0
      ? [
          [
            name,
            String(phrases),
            ...selectors.map((selectorResult) => formatRatio(selectorResult.skills[index]?.recall ?? null)),
          ],
        ]
      : [],
  );
  return [
    [t('skill'), t('phrases'), ...selectors.map(formatColumnLabel)],
    ...rows,
    [t('(score)'), String(total), ...selectors.map(({ score }) => formatRatio(score))],
    [t('(gate)'), '', ...selectors.map(({ gate }) => formatGateLabel(gate))],
  ];
}

/** Lists the phrases on which the selectors disagree. Returns no rows if there are none. */
export function buildDifferenceRows({ differences = [], selectors = [] }: EvalResult): string[][] {
  const rows = differences.map((difference) => [
    difference.input,
    formatExpectation(difference),
    ...difference.picks.map(formatPickLabel),
  ]);
  return rows.length > 0 ? [[t('phrase'), t('expected'), ...selectors.map(formatColumnLabel)], ...rows] : [];
}
