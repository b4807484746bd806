import { t } from '../../core/messages.js';
import { toArrayOrEmpty, toRecordOrEmpty, toStringOrEmpty, type JsonObject } from '../../core/records.js';
import { ModelError } from '../../models/errors.js';
import { getUserNamespaceAdvice } from '../../sandbox/diagnosis.js';
import type { AgentEvent } from '../events.js';
import { findSkillsInCommand } from './events.js';

/** Matches a bubblewrap error in the serialized output of the shell tool or the JavaScript tool. */
const SANDBOX_FAILED = /(?:Output:\\n|output\\":\\")(bwrap: [^\\]*)/;
/** Matches the `name` line of a skill's frontmatter in the same serialized output. */
const SERIALIZED_SKILL_NAME = /\\nname:[ \t]*(?:\\+"|')?([^\s"'\\]+)/g;

/**
 * Extracts events from the latest tool outputs in `request`. For a command that Codex considers denied by its sandbox,
 * it prints no event or an event without the output, but it does send the output to the model.
 */
export function parseRequestEvents(request: JsonObject): AgentEvent[] {
  const items = toArrayOrEmpty(request.input).map(toRecordOrEmpty);
  const latestOutputs = items.slice(items.findLastIndex(({ type }) => !toStringOrEmpty(type).endsWith('_output')) + 1);
  return latestOutputs.flatMap(({ call_id: id, output }): AgentEvent[] => {
    const call = items.find((item) => item.call_id === id)!;
    const outputJson = JSON.stringify(output ?? '');
    const sandboxError = getCallText(call).includes('bwrap') ? undefined : SANDBOX_FAILED.exec(outputJson)?.[1];
    const skills = findSkillsReadByCall(call);
    const printedNames = [...outputJson.matchAll(SERIALIZED_SKILL_NAME)].map(([, name]) => name!);
    return [
      { type: 'skills-read', skills, printedSkills: skills.filter((name) => printedNames.includes(name)) },
      ...(sandboxError ? [createSandboxErrorEvent(sandboxError)] : []),
    ];
  });
}

/** Returns the skills that a Responses API call reads. A patch that edits a skill does not count. */
export function findSkillsReadByCall(call: JsonObject): string[] {
  const text = getCallText(call);
  return text.includes('*** Begin Patch') ? [] : findSkillsInCommand(text);
}

function getCallText(call: JsonObject): string {
  return toStringOrEmpty(call.arguments ?? call.input);
}

function createSandboxErrorEvent(sandboxError: string): AgentEvent {
  const nextStep = `${getUserNamespaceAdvice()} ${t('Or use another agent.')}`;
  const failure = new ModelError(
    'setup',
    t('Codex can run no command here, as its own sandbox fails ({error}).', { error: sandboxError }),
    {
      nextStep,
    },
  );
  return { type: 'fault', failure };
}
