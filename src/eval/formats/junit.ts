import { formatAlternatives } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { formatJunitXml, type JunitCase, type JunitSuite } from '../../output/junit.js';
import { getAnsweredPicks } from '../scoring.js';
import { listSelectorResults } from '../combine-results.js';
import type { CaseResult, EvalResult } from '../types.js';
import { formatSelectorLabel, formatEvalSummaryLine, formatMatchedWords } from './labels.js';

/**
 * Formats one test case per phrase. The gate, which tolerates some misses, is reported by the exit status and the
 * suite's properties.
 */
export function formatEvalJunit(result: EvalResult): string {
  return formatJunitXml(listSelectorResults(result).map(buildJunitSuite));
}

function buildJunitSuite(result: EvalResult): JunitSuite {
  const enforced = result.gate !== 'not-enforced';
  const cases = result.cases.map((phrase) => buildJunitCase(phrase, enforced));
  const properties = { gate: result.gate, summary: formatEvalSummaryLine(result) };
  // `--min-skill` can fail the gate although no phrase failed, so add a failing test case for it.
  if (result.gate === 'failed' && cases.every(({ outcome }) => outcome === 'passed')) {
    cases.push({ name: 'gate', group: 'eval', outcome: 'failure', message: properties.summary });
  }
  return { name: `bxshef eval: ${formatSelectorLabel(result)}`, properties, cases };
}

function buildJunitCase(result: CaseResult, enforced: boolean): JunitCase {
  const { input, expected, rejected, file, line, hits, errors } = result;
  // CI identifies a test by its group, so the group is not translated.
  const group = rejected === undefined ? expected.join(' or ') : `anything but ${rejected}`;
  const test = { name: input, group, file, line };
  const answers = getAnsweredPicks(result);
  if (errors) return { ...test, outcome: 'error', message: errors[0] };
  if (hits === answers.length) return { ...test, outcome: 'passed' };
  const actual = answers.join(', ');
  const message =
    rejected === undefined
      ? t('Expected {expected}, got {got}', { expected: formatAlternatives(expected), got: actual })
      : t('Expected anything but {rejected}, got {got}', { rejected, got: actual });
  return { ...test, outcome: enforced ? 'failure' : 'skipped', message, detail: formatMatchedWords(result) };
}
