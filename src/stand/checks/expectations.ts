import { runInEnglish, t } from '../../core/messages.js';
import type { CheckFinding } from '../results/types.js';
import type { Expectation } from '../tasks/types.js';
import { findFirstMatch } from './file-checks.js';
import { catchPatternTimeout, createNoFinding, createYesFinding } from './findings.js';

/**
 * Checks `text` against `expectations`. `labels.seen` names the source of `text` in the evidence, for the author.
 * `labels.tried` names it in the symptom, for the solver, and must not reveal the check.
 */
export function checkExpectations(
  text: string,
  expectations: readonly Expectation[],
  labels: { evidenceLabel: string; symptomLabel: string },
): CheckFinding {
  return catchPatternTimeout(() => evaluateExpectations(text, expectations, labels));
}

function evaluateExpectations(
  text: string,
  expectations: readonly Expectation[],
  { evidenceLabel, symptomLabel }: { evidenceLabel: string; symptomLabel: string },
): CheckFinding {
  const output = text.replaceAll('\r\n', '\n').trim();
  const describeOutput = (): string => (output === '' ? t('nothing') : `"${output}"`);
  const evaluations = expectations.map((expectation) => evaluateExpectation(output, expectation));
  const unmet = evaluations.find(({ holds }) => !holds);
  if (unmet) {
    const evidence = t('{seen} {outcome}; it printed {printed}', {
      seen: evidenceLabel,
      outcome: unmet.words,
      printed: describeOutput(),
    });
    return createNoFinding(evidence, `${symptomLabel} gives a wrong result: ${runInEnglish(describeOutput)}`);
  }
  if (evaluations.length === 0)
    return createYesFinding(t('{seen} ran and printed {printed}', { seen: evidenceLabel, printed: describeOutput() }));
  const outcome = evaluations
    .map(({ words }) => words)
    .reduce((first, second) => t('{first} and {second}', { first, second }));
  return createYesFinding(t('{seen} {outcome}', { seen: evidenceLabel, outcome }));
}

function evaluateExpectation(output: string, expectation: Expectation): { holds: boolean; words: string } {
  if (expectation.verb === 'equals') {
    const holds = output === expectation.text.trim();
    const { text } = expectation;
    return {
      holds,
      words: holds ? t('printed exactly "{text}"', { text }) : t('did not print exactly "{text}"', { text }),
    };
  }
  const line = findFirstMatch([output], expectation.pattern);
  const words = line
    ? t('printed "{text}"', { text: line.text })
    : t('did not print {written}', { written: expectation.pattern.written });
  return { holds: (line !== undefined) === (expectation.verb === 'prints'), words };
}
