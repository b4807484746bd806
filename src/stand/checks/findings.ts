import { formatTruncatedList } from '../../core/lists.js';
import { runInEnglish } from '../../core/messages.js';
import { PatternTimeoutError } from '../../core/user-pattern.js';
import { toPrintableLine } from '../../output/terminal.js';
import type { CheckFinding } from '../results/types.js';

const EVIDENCE_WIDTH = 300;
const SYMPTOM_WIDTH = 600;

export function createYesFinding(evidence: string): CheckFinding {
  return { answer: 'yes', evidence: toPrintableLine(evidence, EVIDENCE_WIDTH) };
}

/**
 * Creates a failed finding. Omit `symptom` to send the solver nothing, when another finding reports the cause or the
 * solution is not at fault.
 */
export function createNoFinding(evidence: string, symptom?: string): CheckFinding {
  return { ...createYesFinding(evidence), answer: 'no', symptom: symptom && toPrintableLine(symptom, SYMPTOM_WIDTH) };
}

export function createUnverifiedFinding(evidence: string): CheckFinding {
  return { ...createYesFinding(evidence), answer: 'unverified' };
}

/** Calls `evaluate`, and returns an unverified finding if a pattern times out. */
export function catchPatternTimeout(evaluate: () => CheckFinding): CheckFinding {
  try {
    return evaluate();
  } catch (error) {
    if (!(error instanceof PatternTimeoutError)) throw error;
    return createUnverifiedFinding(`${error.message} ${error.nextStep}`);
  }
}

/** Returns the first "no", else the first "unverified", else a "yes" with the evidence of all `findings`. */
export function combineFindings(findings: readonly CheckFinding[]): CheckFinding {
  const decisive = ['no', 'unverified'].flatMap(
    (answer) => findings.find((finding) => finding.answer === answer) ?? [],
  );
  return decisive[0] ?? createYesFinding(findings.map(({ evidence }) => evidence).join('; '));
}

/**
 * Formats `names` as a truncated list in English, since a symptom sent to the solver must not depend on the user's
 * locale.
 */
export function formatEnglishList(names: readonly string[]): string {
  return runInEnglish(() => formatTruncatedList(names));
}
