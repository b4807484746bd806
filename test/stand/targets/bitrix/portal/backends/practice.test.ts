import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { runCli, startCli } from '../../../../../support/cli.js';
import { createTestDirectory } from '../../../../../support/files.js';
import { canRunSuite } from '../../../../../support/system.js';
import { createModuleDirectory, createModuleTree, prefixTree } from '../../../../../support/bitrix-modules.js';
import { definePortalConformanceTests } from '../../../../../support/portal-conformance.js';

describe.runIf(canRunSuite('practice'))('the practice portal', () => {
  definePortalConformanceTests(() => ({ portal: 'practice', env: {} }));

  it("isolates a module from the host's files, environment variables and network", async () => {
    const server = createServer();
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    const file = path.join(createTestDirectory({ note: '' }), 'note');
    const code = `echo json_encode([is_file('${file}'), getenv('NOTE'), @fsockopen('127.0.0.1', ${server.address().port})]);`;
    expect((await runCli(['stand', 'bx', 'php', code], { env: { NOTE: 'x' } })).stdout).toBe('[false,false,false]');
  });

  it("installs libraries in dependency order, and deletes its own and a killed run's temporary directory", async () => {
    const env = { TMPDIR: createTestDirectory() };
    const killedRun = startCli(['stand', 'verify', createModuleDirectory({ install: 'sleep(999);' })], { env });
    const hasStarted = (name: string) => existsSync(path.join(env.TMPDIR, name, 'www/tools/bx.php'));
    await vi.waitUntil(() => readdirSync(env.TMPDIR).some(hasStarted), { timeout: 60_000 });
    killedRun.kill('SIGKILL');
    await killedRun;

    const buildRequireCode = (id: string) => `Bitrix\\Main\\Loader::requireModule('${id}');`;
    const code = createTestDirectory({
      ...prefixTree('a', createModuleTree({ id: 'acme.top', install: buildRequireCode('acme.base') })),
      ...prefixTree('b', createModuleTree({ id: 'acme.base', install: `Option::set('acme.base', 'own', '1');` })),
    });
    const result = await runCli(
      ['stand', 'verify', createModuleDirectory({ install: buildRequireCode('acme.top') }), '--code', code],
      {
        env,
      },
    );
    expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('acme.demo on practice: clean') });
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });

  it('exits with 1 for defects, prints their number as a score, and exits with 2 for no verdict', async () => {
    const leakyModule = createModuleDirectory({
      install: `Option::set('acme.demo', 'a\x1b[2J', '1'); touch("$root/bitrix/x.php");`,
    });
    const textResult = await runCli(['stand', 'verify', leakyModule]);
    expect(textResult.status).toBe(1);
    expect(textResult.stdout).toMatch(/CORE-TOUCHED bitrix\/x\.php\n.*\nleftover +option acme\.demo:a\\u001b/);
    expect(await runCli(['stand', 'verify', leakyModule, '--format', 'score'])).toMatchObject({
      status: 0,
      stdout: '3',
    });
    const brokenModule = createModuleDirectory({ install: 'return false;' });
    expect(await runCli(['stand', 'verify', brokenModule, '--format', 'score'])).toMatchObject({
      status: 2,
      stdout: '',
    });

    const files = { 'composer.json': '{}' };
    const unbuiltModule = createModuleDirectory({ install: `require __DIR__ . '/../vendor/autoload.php';`, files });
    const result = await runCli(['stand', 'verify', unbuiltModule, '--format', 'json']);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('composer install') });
    expect(result.json()).toMatchObject({ version: 1, verdict: 'inconclusive', installed: false, portal: 'practice' });
  });
});

describe.runIf(canRunSuite('practice'))('stand verify', () => {
  it("finds the module in a repository, and deploys it to the root that the kernel's autoloader expects", async () => {
    const install = `CModule::AddAutoloadClasses('acme.demo', ['Setup' => 'setup.php']); new Setup();`;
    const tree = createModuleTree({ install, files: { 'setup.php': '<?php class Setup {}' } });
    const result = await runCli(['stand', 'verify', createTestDirectory(prefixTree('src/module', tree))]);
    expect(result).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/Found acme\.demo in [^]*expects bitrix\//),
    });
  });

  it('returns an inconclusive result, with the gap and the next step, when a library fails to install', async () => {
    const library = createModuleDirectory({ id: 'acme.lib', install: 'CCrmDeal::GetList();' });
    const result = await runCli(['stand', 'verify', createModuleDirectory(), '--code', library, '--format', 'json']);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(/^(?![^]*timeout)[^]*--portal/) });
    expect(result.json()).toMatchObject({
      verdict: 'inconclusive',
      installed: false,
      errors: [expect.stringContaining('The library acme.lib did not install')],
      gaps: [{ api: 'CCrmDeal', file: 'bitrix/modules/acme.lib/install/index.php', line: 6 }],
    });
  });
});

describe('bad input to stand verify', () => {
  it.each([
    [() => [], 'either a module'],
    [() => [createTestDirectory()], 'has no install/index.php'],
    [() => [createTestDirectory({ 'install/index.php': '<?php // class a_b extends CModule' })], '--module'],
    [() => [createModuleDirectory(), '--module', '../x'], 'not a module id'],
    [() => [createModuleDirectory(), '--portal', 'ftp:x'], 'not a portal'],
    [() => [createModuleDirectory(), '--timeout', '0'], 'not a valid timeout'],
    [() => [createModuleDirectory(), '--code', '/no/such/directory'], 'not a directory'],
  ])('is reported: %$', async (args, message) => {
    const result = await runCli(['stand', 'verify', ...args()]);
    expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  });
});
