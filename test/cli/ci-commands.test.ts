import { expect, test } from 'vitest';
import { escapeCiCommands } from '../../src/output/terminal.js';
import { postJson, startTestReceiver, createTicket } from '../support/feedback.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';

const COMMAND = /^\s*::error::|##\[error\]/m;

test("a skill's name is no command to a CI runner, and JSON still holds it", async () => {
  const name = '::error::forged ##[error]too';
  const cwd = createTestDirectory({ [`${name}/SKILL.md`]: '---\nname: a\n---\n' });
  const [text, json] = await Promise.all(
    [[], ['--format', 'json']].map((flags) => runCli(['lint', '--dir', '.', ...flags], { cwd })),
  );
  expect(text.stdout).toContain('error::forged');
  expect(text.stdout + json.stdout).not.toMatch(COMMAND);
  expect(json.json().findings[0].skill).toBe(name);
});

test("a ticket's skill and a name in an error are not commands to a CI runner", async () => {
  const { url } = await startTestReceiver();
  await postJson(url, createTicket({ context: { skill: '::error::forged' } }));
  const cwd = createTestDirectory({});
  const listed = await runCli(['feedback', 'list', '--url', url], { cwd, env: { FEEDBACK_READ_TOKEN: 'dev' } });
  const refused = await runCli(['lint', '--dir', 'x\n::error::forged'], { cwd });
  for (const output of [listed.stdout, refused.stderr]) {
    expect(output).toContain('error::forged');
    expect(output).not.toMatch(COMMAND);
  }
});

test('text that only looks a little like a command stays as it is', () => {
  const text = '::1\n  ::create()\nA::b() or C::d()\n## [Title]';
  expect(escapeCiCommands(text)).toBe(text);
});
