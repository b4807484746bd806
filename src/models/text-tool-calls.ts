const NAME = String.raw`([^\s"'<>(){}\[\],]+)`;
const NAME_FIELD = String.raw`["']name["']\s*:\s*["']([^"']+)["']`;
const MARKER = /<\/?tool_calls?>|<function[=>]|\[TOOL_CALLS\]|<\|(python_tag|tool_call)/;
/** Some models emit an empty list when they call no tool. */
const EMPTY_CALL_LIST = /<tool_calls?>\s*\[\s*\]\s*<\/tool_calls?>/g;

/** Patterns that denote a tool call regardless of the name. */
const MARKED_CALL_PATTERNS = [
  new RegExp(`<function=${NAME}`, 'g'),
  new RegExp(String.raw`(?:<tool_calls?>|\[TOOL_CALLS\]|<\|python_tag\|>)[^]{0,2000}?${NAME_FIELD}`, 'g'),
  new RegExp(String.raw`(?:<tool_calls?>|\[TOOL_CALLS\])\s*\[?${NAME}`, 'g'),
];
/** Patterns that also occur in ordinary text, such as a composer.json, so they count only with a tool's name. */
const UNMARKED_CALL_PATTERNS = [
  new RegExp(NAME_FIELD, 'g'),
  new RegExp(String.raw`(?:^\s*\[?|\[|\),\s*)${NAME}\(`, 'g'),
];

/**
 * Returns the names of the tool calls in `text`, where a server with the wrong parser leaves them. An empty string
 * stands for a malformed call. A mere mention of a tool is not a call.
 */
export function parseToolCallsFromText(text: string, isTool: (name: string) => boolean): string[] {
  const answer = stripReasoning(text).replace(EMPTY_CALL_LIST, '');
  const matchNames = (pattern: RegExp): string[] => [...answer.matchAll(pattern)].map(([, name = '']) => name);
  const markedNames = MARKED_CALL_PATTERNS.map(matchNames).find((names) => names.length > 0) ?? [];
  // One marker may open a list of calls.
  const names = [...markedNames, ...UNMARKED_CALL_PATTERNS.flatMap(matchNames).filter(isTool)];
  if (names.length > 0) return names;
  const hasArguments = /^\s*(```\w*\s*)?\[?\s*\{[^]*"(arguments|parameters)"\s*:/.test(answer);
  if (hasArguments) return matchNames(new RegExp(NAME_FIELD, 'g')).slice(0, 1);
  return MARKER.test(answer) ? [''] : [];
}

/** Removes the leading `<think>` block, which a server with the wrong parser leaves in the text. */
export function stripReasoning(text: string): string {
  return text.replace(/^\s*<think>[^]*?(<\/think>\s*|$)/, '');
}
