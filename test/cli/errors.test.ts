import { cpSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BIN, runCli } from '../support/cli.js';
import { encodeWindows1251, createTestDirectory } from '../support/files.js';
import { createSkillFileTree, formatSkillText } from '../support/skills.js';

async function runFailingCommand(args: string[], config?: string) {
  const cwd = createTestDirectory({
    ...createSkillFileTree('acme-a'),
    ...(config === undefined ? {} : { '.bxshef.json': config }),
  });
  const { status, stdout, stderr } = await runCli(args, { cwd });
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(stderr.split('\n').length).toBeGreaterThan(1);
  return stderr;
}

test.each([
  [['lnit'], /no command "lnit"\. Did you mean "lint"/],
  [['lint', 'skills'], /"lint" takes no argument "skills"/],
  [['lint', '--max-warning', '1'], /Did you mean "--max-warnings"/],
  [['lint', '--format', 'xml'], /one of: text, json/],
  [['lint', '--max-warnings', 'many'], /integer/],
  [['eval', '--min', '2'], /^bxshef: --min: .*from 0 to 1/],
  [['lint', '--dir', 'gone'], /gone does not exist/],
])('%j is status 2 with a cause and a next step', async (args, message) => {
  expect(await runFailingCommand(args)).toMatch(message);
});

test.each([
  ['{"lint": {"maxWarning": 1}}', /unknown key "lint.maxWarning"\. Did you mean "maxWarnings"/],
  ['{"dri": "skills"}', /unknown key "dri"\. Did you mean "dir"/],
  ['{"lint": {"preset": "loose"}}', /"lint.preset": expected one of standard, spec/],
  ['{"eval": {"apiKey": "sk-1"}}', /environment only/],
  ['{\n  "dir": "skills",\n}', /:3:1 is not valid JSON: remove the comma/],
  ['{"version": 2}', /Upgrade/],
  ['[]', /expected an object/],
])('the config %s is refused', async (config, message) => {
  expect(await runFailingCommand(['lint'], config)).toMatch(message);
});

test.each([
  ['a byte order mark', Buffer.from('\ufeff{"dir": "навыки"}\r\n')],
  ['windows-1251, which it specifies', encodeWindows1251('{"dir": "навыки", "encoding": "windows-1251"}')],
  ['UTF-16', Buffer.from('\ufeff{"dir": "навыки"}', 'utf16le')],
])('a config saved with %s is read', async (_, config) => {
  const cwd = createTestDirectory({ '.bxshef.json': config, 'навыки/acme-a/SKILL.md': formatSkillText('acme-a') });
  expect((await runCli(['lint'], { cwd })).status).toBe(0);
});

test.each([['--help'], ['help', 'lint'], ['--version']])('%s succeeds', async (...args) => {
  expect(await runCli(args)).toMatchObject({ status: 0, stdout: expect.stringContaining('bxshef') });
});

test('a clone that is not built says so, with status 2', async () => {
  const cwd = createTestDirectory();
  cpSync(path.dirname(BIN), path.join(cwd, 'bin'), { recursive: true });
  const { exitCode, stderr } = await execa(process.execPath, ['bin/run.js', 'lint'], { cwd, reject: false });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('run npm start')]);
});
