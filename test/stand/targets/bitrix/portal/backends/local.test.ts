import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { runCli, startCli } from '../../../../../support/cli.js';
import { createTestDirectory, writeTree } from '../../../../../support/files.js';
import { startLocalPortal } from '../../../../../support/local-portal.js';
import { canRunSuite } from '../../../../../support/system.js';
import {
  createModuleDirectory,
  createModuleTree,
  formatChangeNames,
  prefixTree,
} from '../../../../../support/bitrix-modules.js';
import { definePortalConformanceTests, openPortalSession } from '../../../../../support/portal-conformance.js';

describe.runIf(canRunSuite('practice'))('a local portal', () => {
  let localPortal: Awaited<ReturnType<typeof startLocalPortal>>;
  beforeAll(async () => void (localPortal = await startLocalPortal()));
  afterAll(() => localPortal?.stop());

  const runStand = (args: string[], settings = {}) =>
    runCli(['stand', ...args, '--portal', localPortal.portal], {
      cwd: createTestDirectory({ '.bxshef.json': JSON.stringify({ stand: settings }) }),
      env: { BXSHEF_TRUST_CONFIG: '1' },
    });
  const runVerify = (args: string[], settings = {}) => runStand(['verify', ...args, '--format', 'json'], settings);
  const resolvePath = (name: string) => path.join(localPortal.root, name);

  async function installModule(id: string, tree, moduleRoot = 'local') {
    writeTree(resolvePath(`${moduleRoot}/modules/${id}`), tree);
    onTestFinished(async () => {
      await runStand(['bx', 'reset', id]);
      rmSync(resolvePath(`${moduleRoot}/modules/${id}`), { recursive: true, force: true });
    });
    expect((await runStand(['bx', 'install', id])).status).toBe(0);
  }

  definePortalConformanceTests(() => localPortal);

  it('writes nothing to a portal that was not adopted, or whose core is a link', async () => {
    const root = createTestDirectory({ 'bitrix/modules/main/include/prolog_before.php': '' });
    const unadopted = await runCli(['stand', 'verify', createModuleDirectory(), '--portal', `local:${root}`]);
    expect(unadopted).toMatchObject({ status: 2, stderr: expect.stringContaining('bxshef stand adopt') });
    symlinkSync(createTestDirectory(), path.join(root, 'upload'));
    const linked = await runCli(['stand', 'adopt', '--portal', `local:${root}`]);
    expect(linked).toMatchObject({ status: 2, stderr: expect.stringContaining('symbolic link') });
    expect(readdirSync(root)).toEqual(['bitrix', 'upload']);
  });

  it('locks out a second run, and cleans up after a killed run', async () => {
    const install = `file_put_contents("$root/urlrewrite.php", 'spoilt'); touch("$root/upload/began"); sleep(999);`;
    const before = readFileSync(resolvePath('urlrewrite.php'), 'utf8');
    const firstRun = startCli(['stand', 'verify', createModuleDirectory({ install }), '--portal', localPortal.portal]);
    await vi.waitUntil(() => existsSync(resolvePath('upload/began')), { timeout: 60_000 });
    expect(await runVerify([createModuleDirectory()])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Another run'),
    });
    firstRun.kill('SIGKILL');
    await firstRun;
    expect(await runVerify([createModuleDirectory()])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('Cleaned up'),
    });
    expect(readFileSync(resolvePath('urlrewrite.php'), 'utf8')).toBe(before);
    expect([existsSync(resolvePath('upload/began')), readdirSync(resolvePath('tools/bx-state'))]).toEqual([
      false,
      ['adopted.php'],
    ]);
  });

  it('stays dirty after a change that it cannot revert, until a restore command reverts it', async () => {
    const largeContent = Buffer.alloc(600_000, 'a');
    writeFileSync(resolvePath('bitrix/js/large.js'), largeContent);
    const damaged = await runVerify([createModuleDirectory({ install: `unlink("$root/bitrix/js/large.js");` })]);
    expect(damaged).toMatchObject({ status: 1, stderr: expect.stringContaining('is dirty') });
    expect(damaged.json().coreTouched).toEqual(['bitrix/js/large.js']);

    const dirtyResult = { status: 2, stderr: expect.stringMatching(/is dirty.*large\.js/) };
    expect(await runVerify([createModuleDirectory()])).toMatchObject(dirtyResult);
    expect(await runVerify(['--installed', 'acme.demo'])).toMatchObject(dirtyResult);
    expect(await runVerify([createModuleDirectory()], { restore: 'true' })).toMatchObject(dirtyResult);
    const backup = path.join(createTestDirectory({ 'large.js': largeContent }), 'large.js');
    expect(
      (await runVerify([createModuleDirectory()], { restore: `cp '${backup}' '${resolvePath('bitrix/js')}'` })).status,
    ).toBe(0);
  });

  it('refuses a restore point of a newer version, until the portal is adopted again', async () => {
    const journal = gzipSync('{"version":2}').toString('base64');
    writeTree(localPortal.root, { 'tools/bx-state/run/journal.php': `<?php exit; __halt_compiler();${journal}` });
    expect(await runVerify([createModuleDirectory()])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('newer bxshef'),
    });
    expect((await runStand(['adopt'])).status).toBe(0);
    expect(readdirSync(resolvePath('tools/bx-state'))).toEqual(['adopted.php']);
  });

  it('detects a same-size edit of a file with no stored copy, in the same second or later', async () => {
    mkdirSync(resolvePath('bitrix/gadgets/old'));
    writeFileSync(resolvePath('bitrix/gadgets/old/a.php'), 'aaaa');
    const writtenAt = Date.now();
    await vi.waitUntil(() => Date.now() > writtenAt + 2000, { timeout: 10_000 });
    writeFileSync(resolvePath('bitrix/gadgets/old/b.php'), 'bbbb');
    const session = await openPortalSession(localPortal, { neverReset: true });
    onTestFinished(async () => void (await session.close()));
    await session.runPhp(`foreach (glob('bitrix/gadgets/old/*') as $file) {
      $date = filemtime($file); file_put_contents($file, 'cccc'); touch($file, $date); }`);
    expect(formatChangeNames(await session.computeFootprint())).toEqual(
      ['a', 'b'].map((name) => `file bitrix/gadgets/old/${name}.php`),
    );
  });

  it("keeps the portal's preinstalled library and module, and removes a library that the run installed", async () => {
    await installModule(
      'acme.base',
      createModuleTree({ id: 'acme.base', files: { 'include.php': '<?php // old' } }),
      'bitrix',
    );
    const code = createTestDirectory({
      ...prefixTree('base', createModuleTree({ id: 'acme.base', files: { 'include.php': '<?php // new' } })),
      ...prefixTree('extra', createModuleTree({ id: 'acme.extra' })),
    });
    const result = await runVerify([createModuleDirectory(), '--code', code]);
    expect(result).toMatchObject({ status: 0, stderr: expect.stringMatching(/acme\.base.*1 file \(include\.php\)/) });
    expect(readdirSync(resolvePath('bitrix/modules')).filter((id) => id.includes('.'))).toEqual(['acme.base']);
    const secondResult = await runVerify([path.join(code, 'base')]);
    expect(secondResult).toMatchObject({ status: 2, stderr: expect.stringContaining('--installed acme.base') });
    expect(readFileSync(resolvePath('bitrix/modules/acme.base/include.php'), 'utf8')).toBe('<?php // old');
  });

  it('checks an installed module, and leaves it installed', async () => {
    const install = `Option::set('acme.kept', 'a', '1'); RewriteFile("$root/bitrix/js/acme.kept/a.js", '');
      RewriteFile("$root/bitrix/tools/kept.php", ''); CAgent::Add(['NAME' => 'tick();', 'MODULE_ID' => 'main']);`;
    const uninstall = `Option::delete('acme.kept', ['name' => 'saved']); unlink("$root/bitrix/tools/kept.php");`;
    await installModule('acme.kept', createModuleTree({ id: 'acme.kept', install, uninstall }));
    await runStand(['bx', 'php', `COption::SetOptionString('acme.kept', 'saved', 'x');`]);
    const result = (await runVerify(['--installed', 'acme.kept'])).json();
    expect(result).toMatchObject({ verdict: 'defects', installed: true, coreTouched: ['bitrix/tools/kept.php'] });
    expect(formatChangeNames(result.leftovers)).toEqual([
      'file bitrix/js/acme.kept/a.js',
      'option acme.kept:a',
      'agent tick();',
    ]);
    expect(formatChangeNames(result.notRestored)).toEqual(['option acme.kept:saved']);
    expect((await runStand(['bx', 'status', 'acme.kept'])).stdout).toContain('registered yes');
  });

  it("holds the portal lock for longer than PHP's socket timeout", async () => {
    const env = { PHP_INI_SCAN_DIR: `:${createTestDirectory({ 'short.ini': 'default_socket_timeout=1' })}` };
    const result = await runCli(
      ['stand', 'verify', createModuleDirectory({ install: 'sleep(2);' }), '--portal', localPortal.portal],
      {
        env,
      },
    );
    expect(result).toMatchObject({ status: 0, stderr: '' });
  });

  it('does not attribute an already broken page to the module', async () => {
    const footer = readFileSync(resolvePath('bitrix/footer.php'));
    onTestFinished(() => writeFileSync(resolvePath('bitrix/footer.php'), footer));
    writeFileSync(resolvePath('bitrix/footer.php'), '<?php broken_template();');
    expect((await runVerify([createModuleDirectory()])).json()).toMatchObject({
      verdict: 'clean',
      warnings: [expect.stringMatching(/^pages: not checked, since even without the module a public page fails/)],
    });
  });

  it('clears a cache outside the document root, even one that prevents the kernel from starting', async () => {
    const cache = { type: 'redis', sid: createTestDirectory() };
    writeFileSync(
      resolvePath('bitrix/.settings_extra.php'),
      `<?php return ['cache' => ['value' => json_decode('${JSON.stringify(cache)}', true)]];`,
    );
    onTestFinished(() => rmSync(resolvePath('bitrix/.settings_extra.php')));
    // The directory simulates a cache server, so it must be writable.
    const session = await openPortalSession({ ...localPortal, env: { BXSHEF_PORTAL_SANDBOX: '0' } });
    onTestFinished(async () => expect(await session.close()).toBeUndefined());
    const cacheCheckCode = `$cache = Bitrix\\Main\\Data\\Cache::createInstance(); echo (int) $cache->initCache(99, 'key', '/acme');`;
    await session.runPhp(`${cacheCheckCode} $cache->startDataCache(); $cache->endDataCache([1]);`);
    expect((await session.runPhp(cacheCheckCode)).output).toBe('1');
    await session.runPhp(`RegisterModuleDependences('main', 'OnPageStart', 'main', 'Absent', 'run');`);
    expect((await session.runPhp('')).message).toContain('The kernel did not start');
    expect(readdirSync(cache.sid).sort()).toEqual(['cache', 'managed_cache']);
    await session.reset();
    expect((await session.runPhp(cacheCheckCode)).output).toBe('0');
  });

  it('reinstalls the module even if SIGINT arrives during the uninstall', async () => {
    const uninstall = `touch("$root/upload/asked"); while (is_file("$root/upload/asked")) { usleep(5000); clearstatcache(); }`;
    await installModule('acme.slow', createModuleTree({ id: 'acme.slow', uninstall }));
    const run = startCli(['stand', 'verify', '--installed', 'acme.slow', '--portal', localPortal.portal]);
    await vi.waitUntil(() => existsSync(resolvePath('upload/asked')), { timeout: 60_000 });
    run.kill('SIGINT');
    rmSync(resolvePath('upload/asked'));
    expect((await run).exitCode).toBe(2);
    expect((await runStand(['bx', 'status', 'acme.slow'])).stdout).toContain('registered yes');
  });

  it('gives no verdict when the database is down', async () => {
    await localPortal.stopDatabase();
    expect(await runVerify([createModuleDirectory()])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('database'),
    });
  });
});
