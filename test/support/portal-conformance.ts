import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { PortalSession } from '../../src/stand/targets/bitrix/portal/session.js';
import { runCli } from './cli.js';
import { ROOT, createTestDirectory } from './files.js';
import { createModuleDirectory, formatChangeNames } from './bitrix-modules.js';

export interface PortalUnderTest {
  portal: string;
  env: Record<string, string>;
}

export function openPortalSession({ portal, env }: PortalUnderTest, options = {}, standConfig = {}) {
  const project = {
    cwd: ROOT,
    configDir: ROOT,
    config: { stand: standConfig },
    env: { PATH: process.env.PATH, ...env },
  };
  return PortalSession.open({ project, portal, ...options });
}

/** Defines the tests that every `Portal` implementation must pass. */
export function definePortalConformanceTests(getPortal: () => PortalUnderTest) {
  test('passes the selftest', async () => {
    const { portal, env } = getPortal();
    const result = await runCli(['stand', 'selftest', '--portal', portal, '--format', 'json'], { env });
    expect(result.json().probes.flatMap((probe) => probe.mistakes)).toEqual([]);
    expect(result.json()).toMatchObject({ version: 1, portal, passed: true, probes: { length: 6 } });
    expect(result.status).toBe(0);
  });

  test('is indexed by stand index', async () => {
    const { portal, env } = getPortal();
    const outputFile = path.join(createTestDirectory(), 'names.json');
    const result = await runCli(['stand', 'index', '--portal', portal, '--out', outputFile], { env });
    expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('lint --code') });
    const { version, modules, classes } = JSON.parse(readFileSync(outputFile, 'utf8'));
    expect([version, modules.main]).toEqual([1, expect.stringMatching(/^\d+\./)]);
    expect(classes.map(({ name }) => name)).toEqual(expect.arrayContaining(['CAgent', 'Bitrix\\Main\\Loader']));
  });

  describe('in a session', () => {
    let session: PortalSession;
    beforeAll(async () => void (session = await openPortalSession(getPortal())));
    beforeEach(() => session.reset());
    afterAll(async () => expect(await session.close()).toBeUndefined());

    test('round-trips arbitrary bytes and file names', async () => {
      const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 256));
      const name = `данные/it's "a" $(name) \\ %41.bin`;
      await session.deploy(createModuleDirectory({ files: { [name]: bytes } }), { id: 'acme.demo' });
      const { output } = await session.runPhp(`foreach (glob('local/modules/acme.demo/данные/*') as $file)
        echo basename($file), ' ', base64_encode(file_get_contents($file));`);
      expect(output === `${name.split('/')[1]} ${bytes.toString('base64')}`).toBe(true);
    });

    test('reverts changes to files, links, permissions, rows and columns', async () => {
      const damageReply = await session.runPhp(`
        file_put_contents('bitrix/.settings.php', '<?php broken');
        file_put_contents("upload/\\xCF\\xF0\\xE0\\xE9\\xF1.csv", 'a name in Windows-1251');
        symlink('/tmp', 'upload/out');
        unlink('urlrewrite.php'); mkdir('urlrewrite.php/inside', 0755, true);
        DeleteDirFilesEx('/bitrix/php_interface'); chmod('bitrix/admin', 0);
        $DB->Query("UPDATE b_option SET VALUE = 'it''s ?' WHERE NAME = 'site_name'");
        $DB->Query("DELETE FROM b_option WHERE NAME = 'upload_dir'");
        $DB->Query('ALTER TABLE b_agent ADD EXTRA int, ADD KEY ix_extra (EXTRA), ADD KEY ix_sort (SORT)');
        $DB->Query('CREATE TRIGGER audit BEFORE INSERT ON b_agent FOR EACH ROW SET NEW.SORT = 1');
        $DB->Query('CREATE VIEW \`odd \`\` name\` AS SELECT 1 a');`);
      expect(damageReply.message).toBe('');
      expect(formatChangeNames(await session.computeFootprint())).toEqual(
        expect.arrayContaining([
          ...['file bitrix/.settings.php', 'file upload/\\317\\360\\340\\351\\361.csv', 'file upload/out'],
          ...['file urlrewrite.php', 'dir urlrewrite.php', 'file bitrix/php_interface/init.php', 'dir bitrix/admin'],
          ...['option main:site_name', 'option main:upload_dir', 'column b_agent.EXTRA', 'table odd ` name'],
          ...['key b_agent.ix_sort', 'trigger b_agent.audit'],
        ]),
      );
      const baseline = session.baseline;
      await session.reset();
      expect(session.baseline, 'the portal was undone, not rebuilt').toBe(baseline);
      expect(await session.computeFootprint()).toEqual([]);
      expect((await session.runPhp(`echo COption::GetOptionString('main', 'site_name');`)).output).toBe(
        'Practice portal',
      );
    });

    test('kills the background processes that a request started', async () => {
      const heartbeatCode = `while (true) { file_put_contents("upload/pulse", hrtime(true)); usleep(1000); }`;
      await session.runPhp(`exec(PHP_BINARY . ' -r ' . escapeshellarg('${heartbeatCode}') . ' > /dev/null &');
        while (!is_file('upload/pulse')) usleep(1000);`);
      const firstSnapshot = await session.takeSnapshot();
      expect(formatChangeNames(session.diff(session.baseline, firstSnapshot))).toEqual(['file upload/pulse']);
      expect(session.diff(firstSnapshot, await session.takeSnapshot())).toEqual([]);
    });
  });
}
