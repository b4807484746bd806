import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { respondWithNoSkill, startOpenAiServer } from '../support/model-server.js';
import { createPhraseFileTree, createSkillFileTree } from '../support/skills.js';

const PHRASES = createPhraseFileTree('acme-a', [{ input: 'считай остатки каждую ночь', expected: 'acme-a' }]);
const GOOD = { ...createSkillFileTree('acme-a'), ...PHRASES };
const BAD = { ...createSkillFileTree('acme-a', { description: 'Мало.' }), ...PHRASES };
const PICKS = { tool: 'acme-a' };
const REFUSES_KEY = { status: 401 };

test('the example passes, with real class names resolved, and says that no model judged it', async () => {
  const args = ['check', '--dir', 'example/skills', '--code', 'example/lib/acme.lib'];
  const { status, stdout } = await runCli(args);
  expect(status).toBe(0);
  expect(stdout.split('\n').slice(-3)).toEqual([
    expect.stringMatching(/^lint: 6 skills .* 0 errors, 0 warnings\. Names in code: [1-9]\d+ checked/),
    expect.stringMatching(/^eval: .*word matching/i),
    'check: passed on lint alone',
  ]);
});

test.each([
  ['both pass', GOOD, PICKS, 0, 'passed'],
  ['eval fails', GOOD, undefined, 1, 'failed'],
  ['lint fails', BAD, PICKS, 1, 'failed'],
  ['eval cannot run', GOOD, REFUSES_KEY, 2, 'inconclusive'],
  ['lint fails and eval cannot run', BAD, REFUSES_KEY, 1, 'failed'],
])('%s', async (_, tree, reply, expectedStatus, verdict) => {
  const { env } = await startOpenAiServer((request) => reply ?? respondWithNoSkill(request));
  const { status, json } = await runCli(['check', '--format', 'json'], { cwd: createTestDirectory(tree), env });
  expect([status, json()]).toMatchObject([
    expectedStatus,
    { version: 1, verdict, lint: { errors: tree === BAD ? 1 : 0 } },
  ]);
});

test('a set with no phrases passes on lint alone, unless eval is enforced', async () => {
  const cwd = createTestDirectory(createSkillFileTree('acme-a'));
  expect(await runCli(['check'], { cwd })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/eval: no score.*\n.*lint alone/),
  });
  expect((await runCli(['check', '--provider', 'offline'], { cwd })).status).toBe(2);
});
