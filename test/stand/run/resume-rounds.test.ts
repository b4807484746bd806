import { describe, expect, test, vi } from 'vitest';
import { startScriptedAgent } from '../../support/agents.js';
import { withholdResponse, startOpenAiServer } from '../../support/model-server.js';
import { canRunSuite } from '../../support/system.js';
import { createBareProject, formatSkillFile } from '../../support/stand.js';

const TASKS =
  '## 1. Two files\nPhrase: Write the files.\n- [ ] a <!-- check: file a -->\n- [ ] b <!-- check: file b -->\n- [ ] c';
const isCorrection = (raw: string) => raw.includes('Please fix');

describe.runIf(canRunSuite('sandbox'))('--resume with --rounds', () => {
  test('grades a solution that needs no correction without calling the agent', async () => {
    const { run } = createBareProject(TASKS);
    const model = await startScriptedAgent('claude', [{ run: 'touch a b' }]);
    const options = { solver: 'claude', mode: 'a', rounds: 2, judge: true, judgeModel: { retries: 0 } };
    const failingServer = await startOpenAiServer(() => ({ status: 503 }));
    expect((await run(options, { ...model.env, ...failingServer.env })).attempts[0].outage).toContain('503');

    const requestCount = model.requests.length;
    const workingServer = await startOpenAiServer(() => '{"answers": []}');
    const [attempt] = (await run({ ...options, resume: true }, { ...model.env, ...workingServer.env })).attempts;
    expect([attempt.outage, attempt.edits, model.requests.length]).toEqual([undefined, 0, requestCount]);
  });

  test.each([
    ['Ctrl-C', withholdResponse],
    ['an outage', { status: 500 }],
  ])('after %s in a correction round, repeats only that round', async (_name, reply) => {
    const { run } = createBareProject(TASKS, { 'skills/one/SKILL.md': formatSkillFile('one') });
    let isResumed = false;
    const first = await startScriptedAgent('claude', ({ raw }) =>
      isResumed
        ? [{ run: 'cp a b' }]
        : isCorrection(raw)
          ? Array(9).fill(reply)
          : [{ skill: 'one' }, { run: 'touch a' }],
    );
    const controller = new AbortController();
    const options = { solver: 'claude', rounds: 2 };
    const running = run(
      { ...options, signal: controller.signal },
      { ...first.env, CLAUDE_CODE_MAX_RETRIES: '0' },
    ).catch(String);
    await vi.waitUntil(() => first.requests.some(({ raw }) => isCorrection(raw)), { timeout: 90_000 });
    if (reply === withholdResponse) controller.abort(new Error('Interrupted.'));
    await running;

    isResumed = true;
    const earlierRequestCount = first.requests.length;
    const [{ items, edits, work }] = (await run({ ...options, resume: true }, first.env)).attempts;
    const requests = first.requests.slice(earlierRequestCount);
    expect(requests[0].input).toMatch(/^Write the files\..*Please fix:\n- The project has no b\.$/s);
    expect([items[0].answer, items[1].answer, edits, requests.length]).toEqual(['yes', 'yes', 1, 2]);
    expect(work).toMatchObject({ skills: [{ name: 'one', action: 1 }], rounds: [{ passed: 1 }] });
    expect(work.calls).toHaveLength(3);
  });
});
