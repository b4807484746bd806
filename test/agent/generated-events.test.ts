import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENT_NAMES, AGENTS } from '../../src/agent/agents.js';

const anyJson = fc.jsonValue({ maxDepth: 2 });
const createPartialRecordArbitrary = (fields) => fc.oneof(anyJson, fc.record(fields, { requiredKeys: [] }));
const createEventArbitrary = (types: string[], fields) =>
  fc.record({ type: fc.constantFrom(...types), ...fields }, { requiredKeys: ['type'] });
const block = fc.record({
  type: fc.constantFrom('text', 'tool_use', 'tool_result'),
  name: fc.constant('Skill'),
  input: anyJson,
  content: anyJson,
});

const SHAPES = {
  claude: {
    event: createEventArbitrary(['assistant', 'user', 'result', 'system', 'other'], {
      subtype: fc.constantFrom('init', 'api_retry', 'success'),
      message: createPartialRecordArbitrary({ content: fc.array(block), role: fc.constantFrom('user', 'assistant') }),
      is_error: fc.oneof(fc.boolean(), anyJson),
      permission_denials: anyJson,
      sessionId: anyJson,
    }),
    isSuccess: (event) => event.type === 'result' && event.is_error === false,
  },
  codex: {
    event: createEventArbitrary(['item.started', 'item.completed', 'turn.completed', 'turn.failed', 'session_meta'], {
      item: createPartialRecordArbitrary({
        type: fc.constantFrom('command_execution', 'file_change', 'agent_message'),
        command: anyJson,
        changes: anyJson,
      }),
      error: anyJson,
      payload: anyJson,
    }),
    isSuccess: (event) => event.type === 'turn.completed',
  },
  opencode: {
    event: createEventArbitrary(['step_start', 'step_finish', 'tool_use', 'text', 'error'], {
      part: createPartialRecordArbitrary({
        reason: fc.constantFrom('stop', 'length', 'unknown', 'constructor'),
        tool: fc.constant('skill'),
        state: anyJson,
      }),
      error: anyJson,
      info: createPartialRecordArbitrary({ id: fc.constant('ses_1') }),
      messages: anyJson,
    }),
    isSuccess: (event) => event.type === 'step_finish' && event.part?.reason === 'stop',
  },
};

test.each(AGENT_NAMES)(
  '%s: a line of any shape is parsed without throwing, and only an explicit success counts as one',
  async (name) => {
    const { parseEvents, readTranscript } = AGENTS[name];
    await fc.assert(
      fc.property(SHAPES[name].event, fc.nat(), (event, truncationLength) => {
        const line = JSON.stringify(event);
        const succeeded = parseEvents(line).some(
          (parsedEvent) => parsedEvent.type === 'end' && parsedEvent.ending === 'completed',
        );
        expect(succeeded).toBe(SHAPES[name].isSuccess(event));
        expect(parseEvents(line.slice(0, truncationLength % line.length))).toEqual([]);
        expect(readTranscript(line)?.filter(({ request }) => request === '') ?? []).toEqual([]);
      }),
      { seed: 1, numRuns: 500 },
    );
  },
);
