import { t } from '../../core/messages.js';
import { toArrayOrEmpty, toRecordOrEmpty, toStringOrEmpty, tryParseJson, type JsonObject } from '../../core/records.js';
import { ModelError } from '../../models/errors.js';
import type { AgentEvent, AgentFailure, ToolCall, ToolResult } from '../events.js';
import type { SkillListing } from '../types.js';

/** Codex has no skill tool: it loads a skill by reading its file. */
const SKILL_FILE = /(?<=[\\/])([\p{L}\p{N}_][\p{L}\p{N}._-]*)[\\/]+SKILL\.md/gu;
const NAME_IN_FRONTMATTER = /^\uFEFF?---\r?\n(?:(?!---).*\r?\n)*?name:[ \t]*["']?([^\s"']+)/gm;

/** Parses one line of `exec --json`. */
export function parseEvents(line: string): AgentEvent[] {
  const event = toRecordOrEmpty(tryParseJson(line));
  const item = toRecordOrEmpty(event.item);
  if (event.type === 'thread.started') return [{ type: 'start', sessionId: toStringOrEmpty(event.thread_id) }];
  if (event.type === 'turn.completed') return [{ type: 'end', ending: 'completed' }];
  if (event.type === 'turn.failed')
    return [{ type: 'end', ending: 'failed', failure: parseFailure(toRecordOrEmpty(event.error)) }];
  if (event.type === 'item.completed' && item.type === 'agent_message')
    return [{ type: 'text', text: toStringOrEmpty(item.text) }];
  if (item.type !== 'command_execution' && item.type !== 'file_change') return [];
  if (event.type === 'item.started') return [parseToolCall(item)];
  return event.type === 'item.completed' ? [parseToolResult(item)] : [];
}

/** Returns the skills whose SKILL.md paths appear in `command`. */
export function findSkillsInCommand(command: string): string[] {
  return [...new Set([...command.matchAll(SKILL_FILE)].map(([, directoryName]) => directoryName!))];
}

function parseToolCall(item: JsonObject): ToolCall {
  const command = toStringOrEmpty(item.command);
  const files = toArrayOrEmpty(item.changes).map((change) => toStringOrEmpty(toRecordOrEmpty(change).path));
  const subject = command || files.join(' ');
  return {
    type: 'tool-call',
    id: toStringOrEmpty(item.id),
    tool: toStringOrEmpty(item.type),
    subject,
    skills: findSkillsInCommand(command),
  };
}

/**
 * Parses a completed item. Skill names in the output take precedence, because a command may read a skill and then fail,
 * or reach the file through `cd`.
 */
function parseToolResult(item: JsonObject): ToolResult {
  const command = toStringOrEmpty(item.command);
  const output = command.includes('SKILL.md') ? toStringOrEmpty(item.aggregated_output) : '';
  const printedSkills = [...output.matchAll(NAME_IN_FRONTMATTER)].map(([, name]) => name!);
  const status = item.status === 'completed' ? 'done' : item.status === 'declined' ? 'refused' : 'failed';
  return {
    type: 'tool-result',
    id: toStringOrEmpty(item.id),
    status,
    skills: printedSkills.length > 0 ? printedSkills : undefined,
  };
}

function parseFailure(error: JsonObject): AgentFailure {
  const detail = toStringOrEmpty(error.message);
  const reason = /^Incomplete response.*reason: (\w+)/.exec(detail)?.[1];
  return reason
    ? new ModelError('answer', t("The model's answer was cut ({reason})", { reason }))
    : { status: undefined, detail };
}

export function parseListing(text: string): SkillListing {
  const section = /^### Available skills\n([^]*?)<\/skills_instructions>/m.exec(text)?.[1] ?? '';
  const lines = section.matchAll(/^- (.+?): (?:(.*) )?\(file: .*\)$/gm);
  return new Map([...lines].map(([, name = '', description = '']) => [name, description]));
}
