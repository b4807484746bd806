import { describe, expect, test } from 'vitest';
import { startScriptedAgent } from '../../support/agents.js';
import { writeTree } from '../../support/files.js';
import { canRunSuite } from '../../support/system.js';
import { createBareProject } from '../../support/stand.js';

const TASKS = `## 1. A
Start: \`app\`
Tests: \`hidden\`
Fixture: \`data.txt\` -> \`input.txt\`
Phrase: Do it.
- [ ] works <!-- check: run \`sh test.sh\` prints "ok" -->
`;
const TREE = { 'app/a': '1', 'hidden/test.sh': 'echo ok', 'data.txt': '1', 'solutions/1/b': '1' };

describe.runIf(canRunSuite('sandbox'))('the fingerprint', () => {
  test.each([
    ['start', { 'app/a': '2' }],
    ['tests', { 'hidden/test.sh': 'echo ok # edited' }],
    ['fixtures', { 'data.txt': '2' }],
    ['tasks', { 'TASKS.md': TASKS.replace('sh test.sh', 'sh ./test.sh') }],
  ])('a change in %s prevents a resume, a merge and a comparison', async (part, change) => {
    const { run, stand, dir } = createBareProject(TASKS, TREE);
    await run({ out: 'one', shard: { index: 1, count: 2 } });
    await run({ mode: 'a' });
    expect((await run()).comparisons).toMatchObject([{ against: 'a' }]);
    writeTree(dir, change);
    await expect(run({ resume: true })).rejects.toThrow(`changed since: ${part}.`);
    const notices = [];
    expect((await run({ onNotice: (text) => notices.push(text) })).comparisons).toEqual([]);
    expect(notices).toEqual([expect.stringContaining('--mode ab')]);
    await run({ out: 'two', shard: { index: 2, count: 2 } });
    expect((await stand('merge one two --out all')).stderr).toContain(`differ in ${part}.`);
  });

  test('mode A is reused after a hidden test is edited, but not from another endpoint', async () => {
    const { run, dir } = createBareProject(TASKS, TREE);
    const [first, second] = [await startScriptedAgent('claude', []), await startScriptedAgent('claude', [])];
    const options = { solver: 'claude', solverModel: 'same-name', mode: 'a' };
    const original = await run(options, first.env);
    writeTree(dir, { 'hidden/test.sh': 'exit 1' });
    expect((await run(options, first.env)).attempts).toMatchObject([
      { verdict: 'fail', work: { solvedIn: original.run } },
    ]);
    const otherEndpointRun = await run(options, second.env);
    expect(otherEndpointRun.attempts[0].work.solvedIn).toBe(otherEndpointRun.run);
  });
});

test('concurrent runs and marks lose no result, and do not mistake results.csv for an edited one', async () => {
  const items = [1, 2, 3, 4].map((id) => `- [ ] item ${id}\n`).join('');
  const { stand, report, rows } = createBareProject(`## 1. A\nPhrase: x\n${items}`);
  const runs = await Promise.all([1, 2, 3].map(() => report('run --solver none --repeat 5')));
  expect(runs.map(({ stderr }) => stderr).join('')).not.toContain('was changed after');
  expect(rows()).toHaveLength(15);
  await Promise.all([1, 2, 3, 4].map((id) => stand(`mark ${runs[0].run} 1 --repeat 1 --item ${id} --answer yes`)));
  expect(rows().find(({ run }) => run === runs[0].run)).toMatchObject({ verdict: 'pass', checklist_passed: '4' });
});
