import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { ROOT, createTestDirectory } from '../support/files.js';
import { canRunSuite } from '../support/system.js';

const EXAMPLE = path.join(ROOT, 'example');

/** A project that has this checkout as a dependency. */
function createConsumerProject(files: Record<string, string> = {}) {
  const cwd = createTestDirectory({ 'package.json': '{"type": "module"}', ...files });
  mkdirSync(path.join(cwd, 'node_modules'));
  symlinkSync(ROOT, path.join(cwd, 'node_modules/bxshef'));
  return cwd;
}

async function evaluateCall(call: string) {
  const script = `import * as all from 'bxshef';
    import { evaluate, lint, verify } from 'bxshef';
    console.log(JSON.stringify(await ${call}));`;
  const options = {
    cwd: createConsumerProject({ 'main.js': script }),
    env: { PATH: process.env.PATH },
    extendEnv: false,
  };
  return JSON.parse((await execa(process.execPath, ['main.js'], options)).stdout);
}

test('three functions are all that is exported', async () => {
  expect(await evaluateCall('Object.keys(all.default)')).toEqual(['evaluate', 'lint', 'verify']);
});

test('lint returns what the command prints', async () => {
  const cwd = createTestDirectory({
    'skills/a/SKILL.md': '---\nname: a\n---\n```php\nnew \\Shop\\Gone();\n```',
    'lib/Cart.php': '<?php namespace Shop; class Cart {}',
  });
  const printed = (await runCli(['lint', '--code', 'lib', '--format', 'json'], { cwd })).json();
  expect(printed.findings).toContainEqual(expect.objectContaining({ symbol: 'Shop\\Gone' }));
  expect(await evaluateCall(`lint({ cwd: '${cwd}', code: ['lib'] })`)).toEqual(printed);
});

test('evaluate returns what the command prints', async () => {
  const args = ['eval', '--dir', `${EXAMPLE}/skills`, '--provider', 'offline', '--min', '1', '--format', 'json'];
  const cwd = createTestDirectory();
  const printed = (await runCli(args, { cwd })).json();
  const result = await evaluateCall(
    `evaluate({ cwd: '${cwd}', dir: '${EXAMPLE}/skills', provider: 'offline', min: 1 })`,
  );
  expect(result).toMatchObject({ gate: 'passed', min: 1 });
  expect(result).toEqual(printed);
});

test.runIf(canRunSuite('practice'))('verify returns what the command prints', async () => {
  const moduleDirectory = path.join(ROOT, 'stand/probes/leaky');
  const printed = (
    await runCli(['stand', 'verify', moduleDirectory, '--format', 'json'], { cwd: createTestDirectory() })
  ).json();
  expect(printed.verdict).toBe('defects');
  const stripTimestamps = (result: object) => JSON.stringify(result).replace(/\d{4}-\d\d-\d\d [\d:]{8}/g, '');
  expect(stripTimestamps(await evaluateCall(`verify({ folder: '${moduleDirectory}' })`))).toBe(
    stripTimestamps(printed),
  );
});

test('concurrent calls each use the language of their own project', async () => {
  const calls = ['en', 'ru'].map((lang) => {
    const cwd = createTestDirectory({
      '.bxshef.json': JSON.stringify({ lang }),
      'skills/a/SKILL.md': '---\nname: b\n---\n',
    });
    return `lint({ cwd: '${cwd}' })`;
  });
  const reports = await evaluateCall(`Promise.all([${calls}])`);
  expect(reports.map(({ findings }) => /[а-я]/.test(JSON.stringify(findings)))).toEqual([false, true]);
});

test('what cannot be checked rejects, with a next step', async () => {
  const failure = await evaluateCall(
    "lint({ dir: 'nowhere' }).catch(({ message, nextStep }) => ({ message, nextStep }))",
  );
  expect(failure).toEqual({ message: expect.stringContaining('nowhere'), nextStep: expect.any(String) });
});

test.each([
  ["evaluate({ provider: 'offline', min: -1 })", '"min"'],
  ["lint({ code: 'lib' })", '"code"'],
  ['lint({ fix: true })', 'unknown key "fix"'],
  ['verify({})', '"folder"'],
])('%s is refused', async (call, cause) => {
  expect(await evaluateCall(`${call}.catch((error) => error.nextStep && error.message)`)).toContain(cause);
});

test('the types stand alone, and catch a wrong option and a wrong field', async () => {
  const cwd = createConsumerProject({
    'main.ts': `import { evaluate, lint, verify } from 'bxshef';
      const line: number = (await lint({ code: ['lib'] })).findings[0].line;
      const score: number | null = (await evaluate()).score;
      await lint({ folder: 'skills' });
      (await verify({ folder: '.' })).verdict === 'passed';`,
  });
  const flags = [
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    '--skipDefaultLibCheck',
    'main.ts',
  ];
  const { stdout } = await execa(path.join(ROOT, 'node_modules/.bin/tsc'), flags, { cwd, reject: false });
  expect(stdout.match(/^\S+?\(\d+/gm)).toEqual(['main.ts(4', 'main.ts(5']);
});
