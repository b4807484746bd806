import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readScore } from '../../src/climb/scorers/command/read-score.js';
import { runCli } from '../support/cli.js';
import { ROOT } from '../support/files.js';

const SKILL = path.join(ROOT, 'skills/bxshef-climb');
const readText = (...parts: string[]) => readFileSync(path.join(...parts), 'utf8');

test('the skill passes lint with no warning', async () => {
  const result = await runCli(['lint', '--format', 'json'], { cwd: path.dirname(SKILL) });
  expect([result.status, result.json()]).toMatchObject([0, { skills: 1, findings: [] }]);
});

test('every climb command and flag that the skill and the manual show exists', () => {
  const { commands } = JSON.parse(readText(ROOT, 'oclif.manifest.json'));
  const references = readdirSync(path.join(SKILL, 'references')).map((file) => readText(SKILL, 'references', file));
  const text = [readText(SKILL, 'SKILL.md'), ...references, readText(ROOT, 'docs/climb.md')]
    .join('\n')
    .replaceAll('\\\n', '');
  const documentedCommands = [...text.matchAll(/bxshef climb (\w+)([^`\n]*)/g)];
  expect(documentedCommands.length).toBeGreaterThan(15);
  for (const [line, name, argumentText] of documentedCommands) {
    const flags = [...argumentText.replace(/"[^"]*"/g, '').matchAll(/ --([\w-]+)/g)].map((match) => match[1]);
    expect(commands[`climb:${name}`], line).toBeDefined();
    expect(Object.keys(commands[`climb:${name}`].flags), line).toEqual(expect.arrayContaining(flags));
  }
});

function readByRecipe(runner: string, stdout: string) {
  const row = new RegExp(`^- ${runner}: \`--score '(.*)'\``, 'm').exec(readText(SKILL, 'references/checks.md'))!;
  return readScore({ command: '', stdout, stderr: '', status: 1 }, row[1]);
}

test.each([
  ['PHPUnit', 'FAILURES!\nTests: 9, Assertions: 12, Errors: 1, Failures: 2, Skipped: 4.'],
  ['pytest', '===== 2 failed, 6 passed, 1 error in 0.12s ====='],
  ['Vitest, Jest', ' Test Files  1 failed (1)\n      Tests  3 failed | 6 passed (9)\n   Duration  1s'],
  ['Vitest, Jest', 'Test Suites: 1 failed, 1 total\nTests:       3 failed, 6 passed, 9 total'],
])("the recipe for %s reads that runner's summary", (runner, stdout) => {
  expect(readByRecipe(runner, stdout)).toEqual({ score: 3 });
});

test('the recipe for pytest gives no score to a run that could not collect its tests', () => {
  expect(readByRecipe('pytest', '===== 1 error in 0.05s =====')!.score).toBeNull();
});
