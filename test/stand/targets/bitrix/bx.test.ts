import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createTestDirectory, writeTree } from '../../../support/files.js';
import { startLocalPortal } from '../../../support/local-portal.js';
import { canRunSuite } from '../../../support/system.js';
import { createModuleTree, prefixTree } from '../../../support/bitrix-modules.js';

describe.runIf(canRunSuite('practice'))('bx.php run directly', () => {
  let portal: Awaited<ReturnType<typeof startLocalPortal>>;
  beforeAll(async () => void (portal = await startLocalPortal()));
  afterAll(() => portal?.stop());

  const resolvePath = (name: string) => path.join(portal.root, name);
  const runBx = (...args: string[]) =>
    execa('php', [resolvePath('tools/bx.php'), ...args], { reject: false, stdin: 'ignore' });

  it('lists and removes the entries named after a module, without calling DoUninstall', async () => {
    const install = `Option::set('acme.demo', 'ключ', 'a'); CAgent::AddAgent('boom();', 'acme.demo');
      RegisterModuleDependences('main', 'OnX', 'acme.demo', 'A', 'b');
      (new CUserTypeEntity)->Add(['ENTITY_ID' => 'USER', 'FIELD_NAME' => 'UF_ACME_DEMO_A', 'USER_TYPE_ID' => 'string']);
      foreach (['admin/acme_demo_a.php', 'js/acme.demo/a.js', 'tools/acme.demo/a'] as $f) RewriteFile("$root/bitrix/$f", '');`;
    writeTree(
      portal.root,
      prefixTree('local/modules/acme.demo', createModuleTree({ install, uninstall: `touch("$root/called");` })),
    );
    expect(await runBx('install', 'acme.demo')).toMatchObject({
      exitCode: 0,
      stderr: expect.stringMatching(/RESULT ok$/),
    });
    expect((await runBx('footprint', 'acme.demo')).stdout.split('\n')).toEqual([
      ...['registered acme.demo', 'agent boom();', 'option ключ', 'event main:OnX -> A::b', 'uf USER:UF_ACME_DEMO_A'],
      ...['module-dir local/modules/acme.demo', 'admin bitrix/admin/acme_demo_a.php', 'dir bitrix/js/acme.demo'],
      'CORE-TOUCHED bitrix/tools/acme.demo',
    ]);
    expect((await runBx('options', 'acme.demo')).stdout).toBe('option ключ = a');
    expect((await runBx('agents', 'acme.demo')).stdout).toMatch(/^agent boom\(\); active=Y interval=86400/);
    expect((await runBx('uf', 'UF_ACME_DEMO_A')).stdout).toMatch(/^uf USER:UF_ACME_DEMO_A type=string/);
    expect(await runBx('run-agent', 'acme.demo')).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/^FATAL boom/),
    });

    expect((await runBx('reset', 'acme.demo')).exitCode).toBe(0);
    expect((await runBx('footprint', 'acme.demo')).stdout).toBe('CORE-TOUCHED bitrix/tools/acme.demo');
    expect(existsSync(resolvePath('called'))).toBe(false);
  });

  it('deletes nothing through a symbolic link', async () => {
    const outsideDirectory = createTestDirectory({ 'acme.link/kept': '', kept: '' });
    symlinkSync(outsideDirectory, resolvePath('local/modules/acme.link'));
    rmSync(resolvePath('bitrix/css'), { recursive: true });
    symlinkSync(outsideDirectory, resolvePath('bitrix/css'));
    expect((await runBx('reset', 'acme.link')).exitCode).toBe(0);
    expect(readdirSync(resolvePath('local/modules'))).not.toContain('acme.link');
    expect(readdirSync(outsideDirectory, { recursive: true }).sort()).toEqual(['acme.link', 'acme.link/kept', 'kept']);
  });

  it.each([
    [['reset', 'other.module'], '--force'],
    [['reset', 'main', '--force'], 'never removes'],
    [['reset', 'acme.x/../..'], 'not a module id'],
    [['install', 'acme.absent'], 'neither local/modules'],
    [['render', '../outside.php'], 'not a plain path'],
    [['frobnicate'], 'Usage:'],
    [['sql', 'DELETE FROM b_module'], 'does not begin as one'],
    [['sql', 'SELECT 1; DROP TABLE b_module'], 'several'],
    [['sql', `SELECT 'a' INTO OUTFILE '/tmp/x'`], 'INTO'],
    [['sql', `SELECT 1 /*!50000 INTO @a */`], 'comment'],
  ])('refuses %j', async (args, reason) => {
    const { exitCode, stdout } = await runBx('--json', ...args);
    expect(JSON.parse(stdout)).toMatchObject({
      version: 1,
      outcome: 'refused',
      message: expect.stringContaining(reason),
    });
    expect(exitCode).toBe(2);
  });

  it('runs sql in a read-only database session', async () => {
    expect((await runBx('sql', `SELECT 'into; ?' a -- INTO\n;`)).stdout).toBe('row a=into; ?');
    expect((await runBx('sql', 'SELECT * FROM b_module FOR UPDATE')).stderr).toContain('READ ONLY');
  });

  it('responds with 403 to web requests', async () => {
    const server = execa('php', ['-S', '127.0.0.1:0', '-t', portal.root], { reject: false });
    onTestFinished(async () => void (server.kill() && (await server)));
    let log = '';
    server.stderr.on('data', (chunk) => (log += chunk));
    const [baseUrl] = await vi.waitUntil(() => /http:\/\/127\.0\.0\.1:\d+/.exec(log), { timeout: 60_000 });
    for (const page of ['bx.php?status', 'bx/run.php'])
      expect((await fetch(`${baseUrl}/tools/${page}`)).status).toBe(403);
  });
});
