import { t } from '../core/messages.js';
import { computeSum } from '../core/numbers.js';
import { toOptionalNumber, toRecordOrEmpty } from '../core/records.js';
import type { Usage } from './types.js';

/** Returns why a Messages reply with `stopReason` is incomplete, or undefined if it is complete. */
export function describeIncompleteStopReason(stopReason: unknown): string | undefined {
  switch (stopReason) {
    case 'max_tokens':
      return t("The model's answer was cut at the token limit");
    case 'model_context_window_exceeded':
      return t("The model's answer was cut at the end of the context window");
    case 'pause_turn':
      return t("The model's answer was paused");
    case 'refusal':
      return t("The model's answer was a refusal");
    default:
      return undefined;
  }
}

/** Sums the uncached, cache-write and cache-read input tokens, which the Messages API reports separately. */
export function countPromptTokens(reportedUsage: unknown): number {
  const fields = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'];
  return computeSum(fields.map((field) => getTokenCount(reportedUsage, field)));
}

export function addMessagesUsage(total: Usage, reportedUsage: unknown): void {
  total.inputTokens += countPromptTokens(reportedUsage);
  total.cachedInputTokens += getTokenCount(reportedUsage, 'cache_read_input_tokens');
  total.outputTokens += getTokenCount(reportedUsage, 'output_tokens');
}

function getTokenCount(reportedUsage: unknown, field: string): number {
  return toOptionalNumber(toRecordOrEmpty(reportedUsage)[field]) ?? 0;
}
