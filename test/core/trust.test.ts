import { cpSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { ROOT, createTestDirectory, writeTree } from '../support/files.js';
import { startOpenAiServer, TEST_KEY } from '../support/model-server.js';
import { createPhraseFileTree, createSkillFileTree } from '../support/skills.js';
import { canRunSuite } from '../support/system.js';

const UNTRUSTED_RESULT = { status: 2, stderr: expect.stringMatching(/is not trusted\.\s.*bxshef trust/) };
const formatConfig = (config: object) => ({ '.bxshef.json': JSON.stringify(config) });

async function createCheckout() {
  const server = await startOpenAiServer(() => ({ tool: 'acme-a' }));
  const config = { eval: { url: server.url, model: 'scripted' } };
  const phrases = createPhraseFileTree('acme-a', [{ input: 'add a nightly agent', expected: 'acme-a' }]);
  const cwd = createTestDirectory({ ...createSkillFileTree('acme-a'), ...phrases, ...formatConfig(config) });
  const env = { HOME: createTestDirectory(), BXSHEF_EVAL_KEY: TEST_KEY };
  const runCommand = (command: string, options = {}) => runCli(command.split(' '), { cwd, env, ...options });
  return { server, config, cwd, env, runCommand };
}

test("the config's URL gets the key only between bxshef trust and its revocation", async () => {
  const { server, cwd, runCommand } = await createCheckout();
  expect(await runCommand('eval')).toMatchObject(UNTRUSTED_RESULT);
  expect(server.requests).toEqual([]);

  expect((await runCommand('trust')).stdout).toContain(`eval.url: "${server.url}"`);
  expect(readdirSync(cwd)).toEqual(['.bxshef.json', 'skills']);
  expect((await runCommand('eval')).status).toBe(0);
  expect(server.requests[0].headers.authorization).toBe(`Bearer ${TEST_KEY}`);

  await runCommand('trust --revoke');
  expect(await runCommand('eval')).toMatchObject(UNTRUSTED_RESULT);
});

test('trust covers the privileged values in one directory, and survives other edits', async () => {
  const { config, cwd, runCommand } = await createCheckout();
  await runCommand('trust');
  const copy = createTestDirectory();
  cpSync(cwd, copy, { recursive: true });
  expect(await runCommand('eval', { cwd: copy })).toMatchObject(UNTRUSTED_RESULT);

  writeTree(cwd, formatConfig({ eval: { ...config.eval, repeat: 2 } }));
  expect((await runCommand('eval')).status).toBe(0);
  writeTree(cwd, formatConfig({ eval: { ...config.eval, url: `${config.eval.url}/other` } }));
  expect(await runCommand('eval')).toMatchObject(UNTRUSTED_RESULT);
});

test('no trust record is needed with the flag, the variable, a user-supplied URL or no key', async () => {
  const { server, env, runCommand } = await createCheckout();
  const results = [
    await runCommand('eval --trust-config'),
    await runCommand('eval', { env: { ...env, BXSHEF_TRUST_CONFIG: '1' } }),
    await runCommand('eval', { env: { ...env, BXSHEF_EVAL_URL: server.url } }),
    await runCommand('eval', { env: { HOME: env.HOME } }),
  ];
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
  expect(await runCommand('eval', { env: { ...env, BXSHEF_TRUST_CONFIG: '0' } })).toMatchObject(UNTRUSTED_RESULT);
});

test.each([
  [{ portal: 'local:www' }, [], 'stand.portal'],
  [{ restore: 'touch restored' }, ['--portal', 'local:www'], 'stand.restore'],
  [{ docker: { user: 'root' } }, ['--portal', 'docker:portal'], 'stand.docker'],
])('an untrusted %j stops the stand before it opens the portal', async (stand, flags, key) => {
  const env = { HOME: createTestDirectory(), DOCKER_HOST: `unix://${createTestDirectory()}/absent.sock` };
  const args = ['stand', 'verify', `${ROOT}/stand/probes/leaky`, ...flags];
  const result = await runCli(args, { cwd: createTestDirectory(formatConfig({ stand })), env });
  expect(result).toMatchObject(UNTRUSTED_RESULT);
  expect(result.stderr).toContain(`"${key}"`);
});

describe.runIf(canRunSuite('sandbox'))('a set-up command', () => {
  test.each([{ env: ['MY_TOKEN'] }, { network: true }])('gets %j only from a trusted config', async (project) => {
    const cwd = createTestDirectory({
      'app/a.txt': '',
      'TASKS.md': '## 1. A\nStart: `app`\nPhrase: Do it.\n- [ ] ran <!-- check: file done -->\n',
      ...formatConfig({ stand: { target: 'project', project: { setup: 'touch done', ...project } } }),
    });
    const [args, env] = [['stand', 'run', '--solver', 'none'], { HOME: createTestDirectory(), MY_TOKEN: 'made-up' }];
    expect(await runCli(args, { cwd, env })).toMatchObject(UNTRUSTED_RESULT);
    expect((await runCli([...args, '--trust-config'], { cwd, env })).status).toBe(0);
  });
});
