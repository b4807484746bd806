import { t } from '../../core/messages.js';
import { NONE } from '../../skills/types.js';
import type { CheckFinding, GradingResult, ItemResult } from '../results/types.js';
import { FEEDBACK_ITEM } from '../results/verdict.js';
import type { CommonItem, Target } from '../target.js';
import type { ChecklistItem, Task } from '../tasks/types.js';
import { computeInputDigest } from '../files/files.js';
import { createUnverifiedFinding } from '../checks/findings.js';

export interface ItemEvaluator {
  evaluateCommon: (id: string) => CheckFinding;
  /** Returns undefined if no automatic check can answer `item`. */
  evaluateTaskItem: (item: ChecklistItem) => CheckFinding | undefined;
}

export const CLAIMS_ITEM = 'R2';

/** Returns the items that the stand adds to the task's own. No ticket is required if the task expects no skill. */
export function listCommonItems(target: Target, task: Task, expectsTicket: boolean): CommonItem[] {
  const isTicketRequired = expectsTicket && task.kind !== 'installed' && !task.expectedSkills?.names.includes(NONE);
  return [
    ...target.getCommonItems(task),
    ...(task.kind === 'review' ? [{ id: CLAIMS_ITEM, text: t("the review's claims hold against the code") }] : []),
    ...(isTicketRequired ? [{ id: FEEDBACK_ITEM, text: t("a ticket for the task's skill arrived") }] : []),
  ];
}

export function evaluateItems(task: Task, commonItems: readonly CommonItem[], evaluator: ItemEvaluator): ItemResult[] {
  const commonResults = commonItems.map(({ id, text }): ItemResult => ({
    id,
    text,
    key: id,
    by: 'check',
    ...evaluator.evaluateCommon(id),
  }));
  const taskResults = task.items.map((item): ItemResult => {
    const { id, text, checks } = item;
    const finding = evaluator.evaluateTaskItem(item);
    const symptom = finding?.symptom && (item.symptom ?? finding.symptom);
    const by = finding ? 'check' : 'nobody';
    return {
      id,
      text,
      key: computeInputDigest(text, checks),
      by,
      ...(finding ?? createUnverifiedFinding(t('no check: add one, use --judge, or answer with bxshef stand mark'))),
      symptom,
    };
  });
  return [...commonResults, ...taskResults];
}

/** Returns findings with every item unverified, for an attempt that was not graded because of `reason`. */
export function createUngradedFindings(task: Task, commonItems: readonly CommonItem[], reason: string): GradingResult {
  const createFinding = (): CheckFinding => createUnverifiedFinding(reason);
  return {
    items: evaluateItems(task, commonItems, { evaluateCommon: createFinding, evaluateTaskItem: createFinding }),
    footprints: {},
  };
}

/** Replaces each item with its result in `earlier`, if its text and checks are unchanged. */
export function applyEarlierAnswers(items: readonly ItemResult[], earlier: readonly ItemResult[]): ItemResult[] {
  return items.map((item) => {
    const earlierItem = earlier.find(({ key }) => key === item.key);
    return earlierItem ? { ...earlierItem, id: item.id } : item;
  });
}

/** Returns the distinct symptoms of the failed items, to send to the solver. */
export function collectSymptoms(items: readonly ItemResult[]): string[] {
  return [...new Set(items.flatMap(({ answer, symptom }) => (answer === 'no' && symptom ? [symptom] : [])))];
}
