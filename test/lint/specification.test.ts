import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { lintFileTree, createSkillFileTree } from '../support/skills.js';

test.each([
  ['compatibility: ""', ['warning field-value 4:16']],
  ['compatibility:', ['warning field-value 4:15']],
  ['compatibility: Requires git', []],
  ['allowed-tools:\n  Bash: true', ['warning field-value 5:3']],
  ['allowed-tools: Read Bash(git:*)', []],
  ['allowed-tools: [Read, Grep]', []],
])('%j', async (field, expected) => {
  expect(await lintFileTree(createSkillFileTree('acme-a', { fields: `${field}\n` }), { preset: 'spec' })).toEqual(
    expected,
  );
});

test.each([
  [500, []],
  [501, ['warning body-length 1:1']],
])('a body of %i lines', async (lineCount, expected) => {
  // The heading and its two blank lines precede `body`.
  const body = 'Line.\n'.repeat(lineCount - 3);
  expect(await lintFileTree(createSkillFileTree('acme-a', { body }), { preset: 'spec' })).toEqual(expected);
});

test('each SARIF rule has the texts that GitHub requires', async () => {
  const { json } = await runCli(['lint', '--format', 'sarif'], {
    cwd: createTestDirectory(createSkillFileTree('acme-a')),
  });
  const { rules } = json().runs[0].tool.driver;
  const text = { text: expect.stringMatching(/\w/) };
  expect(rules.length).toBeGreaterThan(0);
  for (const rule of rules) expect(rule).toMatchObject({ shortDescription: text, fullDescription: text, help: text });
});
