import { stripVTControlCharacters } from 'node:util';
import { toPrintableLine } from '../../output/terminal.js';
import type { Climb, StepEntry } from '../state/types.js';
import { formatPromptSections } from '../state/page.js';
import type { ProposerTurn } from './proposer.js';

export type ProposerTask = 'propose' | 'review';

const MAX_HISTORY_ENTRIES = 40;

const TASK_PROMPTS: Record<ProposerTask, string> = {
  propose: [
    'Make one change, for one reason, that should improve the score. It will be measured, then kept or reverted.',
    'Do not repeat an idea that was reverted. Do not special-case what the check feeds in, weaken a test or hide an',
    'error: the change must help on cases that the check never sees. End with one line that states your idea.',
  ].join(' '),
  review: [
    'The last steps brought no gain. Change nothing now. Work out what blocks the climb: where the remaining loss',
    'comes from, whether the check can see small gains, and whether a larger idea is needed.',
    'End with one line that states the blocker.',
  ].join(' '),
};

/** Returns the rejection reason in English. An entry without `englishReason` has it in the user's language only. */
function getEnglishReason({ reason, englishReason }: StepEntry): string | undefined {
  return englishReason ?? (/\p{Script=Cyrillic}/u.test(reason ?? '') ? undefined : reason);
}

/**
 * Formats the steps and reviews for a proposer. Holdout scores are omitted, so that they cannot influence the next
 * idea.
 */
export function formatStepHistory({ log }: Climb): string {
  const lines = log.flatMap((entry) => {
    if (entry.kind === 'review') return `- review: ${entry.finding}`;
    if (entry.kind !== 'step') return [];
    const { step, outcome, fix, withinNoise, score, idea } = entry;
    const reason = getEnglishReason(entry);
    const annotation = (fix && ' (fix)') || (withinNoise && ' (within the noise)') || '';
    return `- step ${step}, ${outcome}${annotation}${score === null ? '' : `, score ${score}`}: ${idea}${reason === undefined ? '' : `: ${reason}`}`;
  });
  return lines.slice(-MAX_HISTORY_ENTRIES).join('\n');
}

/** Builds the complete prompt for an agent or command proposer. */
export function buildProposerBrief(
  { view: { climb, notes }, goal, findings }: ProposerTurn,
  task: ProposerTask,
): string {
  const { direction, checks, guards, locks } = climb.settings;
  const bar = climb.target === null ? '' : `; the bar is ${climb.target}`;
  const isOutsideState = (text: string): boolean => !text.includes('.belay/');
  const formatLabeledList = (label: string, items: string[]): string[] =>
    items.some(isOutsideState) ? [`${label}: ${items.filter(isOutsideState).join(', ')}`] : [];
  const facts = [
    goal,
    `The score is ${climb.best}, and ${direction === 'min' ? 'lower' : 'higher'} is better${bar}.`,
    ...formatLabeledList('The check', checks),
    ...formatLabeledList('Guards that must pass', guards),
    ...formatLabeledList('Locked, so a step that changes them is turned down', locks),
  ];
  return [
    formatPromptSections([
      ['Goal', facts.join('\n')],
      ['Steps so far', formatStepHistory(climb)],
      ['Notes', notes],
    ]),
    findings,
    formatPromptSections([['Your task', TASK_PROMPTS[task]]]),
  ].join('\n\n');
}

const MAX_LINE_LENGTH = 300;

/** Returns the last line of `text` that has a letter or digit, sanitized for use as a commit subject. */
export function extractLastLine(text: string): string | undefined {
  const line = text.split(/[\r\n]+/).findLast((candidate) => /[\p{L}\p{N}]/u.test(candidate));
  return line && toPrintableLine(stripVTControlCharacters(line), MAX_LINE_LENGTH);
}
