import { readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT, createTestDirectory } from '../support/files.js';
import { OLD_NODE_VERSION, writeOldNode } from '../support/old-node.js';

const { engines } = JSON.parse(readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
const REQUIRED_VERSION = engines.node.replace('>=', '');

const runOnOldNode = (script: string, env = {}) =>
  execa(writeOldNode(createTestDirectory()), [script], { cwd: ROOT, env, extendEnv: false, reject: false });

test.each(['bin/run.js', 'scripts/setup.js', 'scripts/prepare.js'])(
  '%s on an older Node prints one line of advice',
  async (script) => {
    expect(await runOnOldNode(script)).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: `bxshef: requires Node ${REQUIRED_VERSION} or later, but this is ${OLD_NODE_VERSION}. Install it from https://nodejs.org.`,
    });
  },
);

test('the advice is in Russian in a Russian locale', async () => {
  expect((await runOnOldNode('bin/run.js', { LANG: 'ru_RU.UTF-8' })).stderr).toContain(
    `нужен Node ${REQUIRED_VERSION}`,
  );
});
