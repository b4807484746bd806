import { toPrintableLine } from '../../../output/terminal.js';
import { collectSymptoms } from '../../../stand/grading/items.js';
import type { AttemptResult } from '../../../stand/results/types.js';
import { FEEDBACK_ITEM, hasDeliveredSolution } from '../../../stand/results/verdict.js';
import type { Task } from '../../../stand/tasks/types.js';

/** The aggregated result of the attempts at one task. */
export interface TaskAttemptSummary {
  id: string;
  phrase: string;
  /** The number of scored items. */
  items: number;
  /** For each attempt, the number of items that passed. */
  passed: number[];
  /** The items that some attempt could not verify. They count as not passed. */
  unverified: string[];
  /** For the proposer: the loaded skills, symptoms, guesses and tickets. Never includes an item or a check. */
  lines: string[];
}

const MAX_TICKET_LENGTH = 600;

/**
 * Summarizes `attempts`. The scored items depend only on the task file, so no result can reduce them: the common items,
 * those with a check and, if `countsGuesses`, one for a solution with no guess.
 */
export function summarizeTaskAttempts(
  task: Task,
  attempts: AttemptResult[],
  countsGuesses: boolean,
): TaskAttemptSummary {
  const uncheckedIds = task.items.filter(({ checks }) => checks.length === 0).map(({ id }) => id);
  const ids = attempts[0]!.items.map(({ id }) => id).filter((id) => !uncheckedIds.includes(id));
  const listItemsWithAnswer = ({ items }: AttemptResult, expectedAnswer: string): string[] =>
    ids.filter((id) => items.some((item) => item.id === id && item.answer === expectedAnswer));
  const passed = attempts.map((attempt) => {
    const passedIds = listItemsWithAnswer(attempt, 'yes');
    const hasNoGuess = countsGuesses && hasDeliveredSolution(attempt) && attempt.guesses?.length === 0;
    return passedIds.length + Number(hasNoGuess);
  });
  return {
    id: task.id,
    phrase: task.phrase,
    items: ids.length + Number(countsGuesses),
    passed,
    unverified: [...new Set(attempts.flatMap((attempt) => listItemsWithAnswer(attempt, 'unverified')))].map(
      (id) => `${task.id}.${id}`,
    ),
    lines: [...new Set(attempts.flatMap(describeAttempt))],
  };
}

function describeAttempt({ items, guesses = [], work }: AttemptResult): string[] {
  const loadedSkills = [...new Set(work?.skills.map(({ name }) => name))];
  const lacksTicket = items.some(({ id, answer }) => id === FEEDBACK_ITEM && answer === 'no');
  return [
    `Skills taken: ${loadedSkills.join(', ') || 'none'}`,
    ...collectSymptoms(items).map((symptom) => `Symptom: ${symptom}`),
    ...guesses.map(({ message, skillLine }) => `Guess: ${message} The skill could say: ${skillLine}`),
    ...(lacksTicket ? ['The agent sent no complete feedback ticket on the skill that the task calls for.'] : []),
    ...(work?.tickets ?? []).map(
      ({ context, title, body }) =>
        `Ticket on ${context.skill}: ${toPrintableLine(`${title}. ${body}`, MAX_TICKET_LENGTH)}`,
    ),
  ];
}
