import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { connect, createServer } from 'node:net';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { runCli } from '../../../../../support/cli.js';
import { createTestDirectory, writeTree } from '../../../../../support/files.js';
import { startLocalPortal } from '../../../../../support/local-portal.js';
import { canRunSuite } from '../../../../../support/system.js';
import { createModuleDirectory, createModuleTree } from '../../../../../support/bitrix-modules.js';
import { openPortalSession } from '../../../../../support/portal-conformance.js';

describe.runIf(canRunSuite('practice'))('a local portal', () => {
  let localPortal: Awaited<ReturnType<typeof startLocalPortal>>;
  const resolvePath = (name: string) => path.join(localPortal.root, name);
  const runStand = (args: string[], options = {}) =>
    runCli(['stand', ...args, '--portal', localPortal.portal], options);
  const listBackups = () =>
    readdirSync(resolvePath('tools/bx-backups'))
      .filter((name) => /^\d/.test(name))
      .map((name) => resolvePath(`tools/bx-backups/${name}`));
  const getSocketPath = () => path.join(localPortal.root, '../db/mysqld.sock');
  /** Runs the statements as a database client does, and returns the rows of each result set. */
  async function runSql(sql: string) {
    const script = `$db = new mysqli(null, 'bitrix', '', 'portal', 0, $argv[1]); $db->set_charset('utf8mb4');
      $db->multi_query(stream_get_contents(STDIN)); $sets = [];
      do { if ($result = $db->store_result()) $sets[] = $result->fetch_all(); } while ($db->next_result());
      echo json_encode($sets);`;
    return JSON.parse((await execa('php', ['-r', script, getSocketPath()], { input: sql })).stdout);
  }
  function editSettings(edit: (text: string) => string) {
    const original = readFileSync(resolvePath('bitrix/.settings.php'), 'utf8');
    onTestFinished(() => writeFileSync(resolvePath('bitrix/.settings.php'), original));
    writeFileSync(resolvePath('bitrix/.settings.php'), edit(original));
  }
  async function openWithNotices() {
    const notices: string[] = [];
    return { notices, session: await openPortalSession(localPortal, { onNotice: (text) => notices.push(text) }) };
  }

  beforeAll(async () => void (localPortal = await startLocalPortal()));
  afterEach(() => rmSync(resolvePath('tools/bx-backups'), { recursive: true, force: true }));
  afterAll(() => localPortal?.stop());

  describe('backs up', () => {
    it('the files that a reset deletes or overwrites, and an edited copy of the module', async () => {
      const { session, notices } = await openWithNotices();
      await session.deploy(createModuleDirectory(), { id: 'acme.demo' });
      const files = {
        'local/modules/acme.demo/install/index.php': '<?php // edited',
        'upload/договор 1.pdf': 'contract',
        'urlrewrite.php': '<?php // new rules',
        'local/work/.git/HEAD': 'ref',
      };
      writeTree(localPortal.root, files);
      mkdirSync(resolvePath('local/work/.git/refs'));
      expect(await session.close()).toBeUndefined();

      const [backup] = listBackups();
      for (const [name, text] of Object.entries(files)) {
        expect(readFileSync(path.join(backup, 'files', name), 'utf8')).toBe(text);
      }
      expect(existsSync(path.join(backup, 'files/local/work/.git/refs'))).toBe(true);
      expect(existsSync(resolvePath('local/work'))).toBe(false);
      expect(statSync(backup).mode & 0o777).toBe(0o700);
      expect(readFileSync(path.join(backup, 'contents.txt'), 'utf8')).toContain('upload/договор 1.pdf\n');
      expect(notices).toEqual([expect.stringMatching(`${path.basename(backup)}.*urlrewrite\\.php`)]);
    });

    it('tables, columns and rows as SQL that restores them', async () => {
      const { session } = await openWithNotices();
      await runSql(`
        CREATE TABLE my_orders (ID int PRIMARY KEY, NOTE text, DATA blob, FLAG bit(1), TWICE int AS (ID * 2));
        INSERT INTO my_orders (ID, NOTE, DATA, FLAG) VALUES (1, 'it''s ? ;\\n"Заказ"', X'FF00', 1), (2, NULL, '', 0);
        CREATE TRIGGER my_trigger BEFORE INSERT ON my_orders FOR EACH ROW SET NEW.FLAG = 1;
        ALTER TABLE b_user ADD MY_NOTE varchar(9) DEFAULT 'none', ADD KEY my_key (LOGIN);
        UPDATE b_user SET MY_NOTE = 'vip';
        UPDATE b_option SET VALUE = 'My site' WHERE NAME = 'site_name'`);
      const query = `SELECT ID, NOTE, HEX(DATA), FLAG + 0, TWICE FROM my_orders; SELECT ID, MY_NOTE FROM b_user;
        SELECT VALUE FROM b_option WHERE NAME = 'site_name'; SELECT TRIGGER_NAME FROM information_schema.TRIGGERS;
        SELECT COLUMN_NAME FROM information_schema.STATISTICS WHERE INDEX_NAME = 'my_key'`;
      const expectedRows = await runSql(query);
      expect(await session.close()).toBeUndefined();
      expect(await runSql("SHOW TABLES LIKE 'my_orders'")).toEqual([[]]);

      const dumpFile = path.join(listBackups()[0], 'database.sql.php');
      expect((await execa('php', [dumpFile])).stdout, 'what a web server would serve').toBe('-- ');
      await runSql(readFileSync(dumpFile, 'utf8'));
      expect(await runSql(query)).toEqual(expectedRows);
    });

    it('a file that a fixture overwrites', async () => {
      writeTree(localPortal.root, { 'upload/price.csv': 'real prices' });
      const session = await openPortalSession(localPortal, { neverReset: true });
      await session.deployFixtures({ 'upload/price.csv': 'fixture' });
      await session.close();
      expect(readFileSync(path.join(listBackups()[0], 'files/upload/price.csv'), 'utf8')).toBe('real prices');
    });

    it('nothing after a clean module', async () => {
      expect(await runStand(['verify', createModuleDirectory()])).toMatchObject({ status: 0, stderr: '' });
      expect(existsSync(resolvePath('tools/bx-backups'))).toBe(false);
    });

    it('or deletes nothing if the backup fails', async () => {
      const { session } = await openWithNotices();
      writeTree(localPortal.root, { 'tools/bx-backups': 'a file blocks the directory', 'upload/only-copy.txt': 'x' });
      await runSql('CREATE TABLE my_only_copy (ID int)');
      expect(await session.close()).toMatch(/is dirty.*only-copy\.txt.*my_only_copy/);
      expect(existsSync(resolvePath('upload/only-copy.txt'))).toBe(true);
      expect((await runStand(['adopt'])).status).toBe(0);
    });
  });

  it("does not revert a repository or a run's results in the document root", async () => {
    const install = `RewriteFile("$root/.git/objects/new", 'committed during the run');`;
    writeTree(localPortal.root, {
      'TASKS.md': '## 1. A\nModule: acme.demo\nPhrase: Do it.\nSolution: `local/solution`\n',
    });
    writeTree(resolvePath('local/solution'), createModuleTree({ install }));
    const result = await runStand(['run', '--solver', 'reference'], { cwd: localPortal.root });
    expect(result).toMatchObject({ status: 0, stderr: expect.not.stringContaining('backup') });
    expect(['.git/objects/new', '.bxshef/stand/results.csv'].map(resolvePath).filter(existsSync)).toHaveLength(2);
  });

  it('reinstalls its module only for a task with "Setup: reinstall"', async () => {
    const [install, uninstall] = ['CREATE TABLE shop_orders (ID int)', 'DROP TABLE shop_orders'].map(
      (sql) => `$DB->Query('${sql}');`,
    );
    writeTree(resolvePath('local/modules/acme.shop'), createModuleTree({ id: 'acme.shop', install, uninstall }));
    await runStand(['bx', 'install', 'acme.shop']);
    await runSql('INSERT INTO shop_orders VALUES (7)');
    const runTask = (label: string) =>
      runStand(['run', '--solver', 'none'], {
        cwd: createTestDirectory({ 'TASKS.md': `## L1. Check acme.shop\n${label}\n` }),
      });

    expect(await runTask('Task: Add a report.')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"Setup: reinstall"'),
    });
    expect(await runSql('SELECT ID FROM shop_orders')).toEqual([[['7']]]);
    expect((await runTask('Подготовка: переустановка')).status).toBe(0);
    expect(await runSql('SELECT ID FROM shop_orders')).toEqual([[]]);

    await runStand(['bx', 'reset', 'acme.shop']);
    expect(existsSync(path.join(listBackups()[0], 'files/local/modules/acme.shop/install/index.php'))).toBe(true);
  });

  it('backs up the values of the user fields that bx reset deletes', async () => {
    // The module has USER's only field, and one of TASK's two.
    const setup = `Bitrix\\Main\\Loader::includeModule('highloadblock');
      $id = Bitrix\\Highloadblock\\HighloadBlockTable::add(['NAME' => 'Notes', 'TABLE_NAME' => 'notes'])->getId();
      $add = fn ($entity, $name) => (new CUserTypeEntity())->Add(
        ['ENTITY_ID' => $entity, 'FIELD_NAME' => $name, 'USER_TYPE_ID' => 'string', 'MULTIPLE' => 'Y']);
      foreach (['USER', 'TASK', "HLBLOCK_$id"] as $entity) $add($entity, 'UF_ACME_NOTES');
      $add('TASK', 'UF_OTHER');`;
    expect((await runStand(['bx', 'php', setup])).status).toBe(0);
    await runSql(`INSERT INTO b_uts_user (VALUE_ID, UF_ACME_NOTES) VALUES (1, 'я');
      INSERT INTO b_uts_task (VALUE_ID, UF_ACME_NOTES) VALUES (1, 'b');
      INSERT INTO b_utm_task (FIELD_ID, VALUE) SELECT MIN(ID), 'c' FROM b_user_field WHERE ENTITY_ID = 'TASK';
      INSERT INTO notes (UF_ACME_NOTES) VALUES ('d');
      INSERT INTO notes_uf_acme_notes (ID, VALUE) VALUES (1, 'e')`);

    const { status, stdout } = await runStand(['bx', 'reset', 'acme.notes']);
    expect([status, await runSql("SHOW COLUMNS FROM notes LIKE 'UF%'")]).toEqual([0, [[]]]);

    await runSql(readFileSync(resolvePath(`${/tools\/bx-backups\/\S+/.exec(stdout)![0]}/database.sql.php`), 'utf8'));
    const values = await runSql(`SELECT UF_ACME_NOTES FROM b_uts_user; SELECT UF_ACME_NOTES FROM b_uts_task;
      SELECT VALUE FROM b_utm_task; SELECT UF_ACME_NOTES FROM notes; SELECT VALUE FROM notes_uf_acme_notes`);
    expect(values.flat(2)).toEqual(['я', 'b', 'c', 'd', 'e']);
  });

  describe('in its sandbox', () => {
    it('reads outside the document root only what is listed, and writes nothing there', async () => {
      const file = path.join(createTestDirectory({ 'secret.txt': 'secret' }), 'secret.txt');
      const code = `echo @file_get_contents('${file}'); @unlink('${file}');`;
      expect(await runStand(['bx', 'php', code])).toMatchObject({
        status: 0,
        stdout: expect.not.stringMatching(/^secret/),
      });
      expect((await runStand(['bx', 'php', code], { env: { BXSHEF_PORTAL_MOUNTS: file } })).stdout).toBe('secret');
      expect(existsSync(file)).toBe(true);
      await runStand(['bx', 'php', code], { env: { BXSHEF_PORTAL_SANDBOX: '0' } });
      expect(existsSync(file)).toBe(false);
    });

    it("has PHP's own settings and the modules that are symbolic links", async () => {
      const env = { PHP_INI_SCAN_DIR: `:${createTestDirectory({ 'own.ini': 'precision=7' })}` };
      mkdirSync(resolvePath('local/modules'), { recursive: true });
      symlinkSync(createModuleDirectory({ id: 'acme.linked' }), resolvePath('local/modules/acme.linked'));
      onTestFinished(() => rmSync(resolvePath('local/modules/acme.linked')));
      const code = `echo ini_get('precision'), ' ', CModule::CreateModuleObject('acme.linked')->MODULE_ID;`;
      expect((await runStand(['bx', 'php', code], { env })).stdout).toBe('7 acme.linked');
    });

    it('reaches a database on TCP', async () => {
      const proxy = createServer((client) => {
        const server = connect(getSocketPath());
        client.on('error', () => server.destroy()).pipe(server);
        server.on('error', () => client.destroy()).pipe(client);
      }).listen(0, '127.0.0.1');
      onTestFinished(() => void proxy.close());
      await once(proxy, 'listening');
      editSettings((text) => text.replace(/localhost:[^']+/, `127.0.0.1:${proxy.address().port}`));
      expect((await runStand(['verify', createModuleDirectory()])).status).toBe(0);
    });

    it('fails without bubblewrap, and names the opt-out variable', async () => {
      const binDirectory = createTestDirectory();
      symlinkSync((await execa('php', ['-r', 'echo PHP_BINARY;'])).stdout, path.join(binDirectory, 'php'));
      expect(await runStand(['bx', 'ping'], { env: { PATH: binDirectory } })).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/not installed.*BXSHEF_PORTAL_SANDBOX=0/s),
      });
      const env = { PATH: binDirectory, BXSHEF_PORTAL_SANDBOX: '0' };
      expect((await runStand(['bx', 'ping'], { env })).status).toBe(0);
    });
  });
});
