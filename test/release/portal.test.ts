import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { canRunSuite } from '../support/system.js';
import { startDatabase } from './database.js';
import { createModuleFiles, PREAMBLE } from './project.js';
import { describeEachRelease, PACKAGE, defineFixture } from './releases.js';
import { readFileTree, packFixture, unpackFixture, createWorkspace, type ReleaseWorkspace } from './workspace.js';

const PORTAL = '--portal local:www';
const JOURNAL = 'www/tools/bx-state/run/journal.php';
const INSTALL = `global $DB; $root = $_SERVER["DOCUMENT_ROOT"];
  $DB->Query("CREATE TABLE IF NOT EXISTS acme_queue (ID int PRIMARY KEY, NAME text)");
  COption::SetOptionString("main", "site_name", "Изменено");
  CAgent::AddAgent("acme();", "acme.demo");
  file_put_contents("$root/upload/acme.txt", "added");
  file_put_contents("$root/local/php_interface/init.php", "<?php // replaced");`;

const listPaths = (directory: string) => readdirSync(directory, { recursive: true, encoding: 'utf8' }).sort();
const isHelperOrCache = (name: string) => /^tools\b|^bitrix\/managed_cache\//.test(name);
const readPortalFiles = (workspace: ReleaseWorkspace) =>
  Object.fromEntries(
    Object.entries(readFileTree(path.join(workspace.dir, 'www'))).filter(([name]) => !isHelperOrCache(name)),
  );
const listPortalPaths = (workspace: ReleaseWorkspace) =>
  listPaths(path.join(workspace.dir, 'www')).filter((name) => !isHelperOrCache(name));

/**
 * The fixture includes the release's practice kernel, as a `local:` portal, because the kernel is part of a portal's
 * state.
 */
defineFixture('portal', async () => {
  const practice = path.join(PACKAGE, 'stand/practice');
  const workspace = createWorkspace({
    'TASKS.md': `${PREAMBLE}## 1. Queue\nPhrase: Add a queue.\n`,
    ...createModuleFiles('solutions/1', 'acme.demo', { install: INSTALL }),
    'www/local/php_interface/init.php': "<?php // the site's own\n",
  });
  const www = path.join(workspace.dir, 'www');
  cpSync(path.join(practice, 'www'), www, { recursive: true });
  for (const directory of readFileSync(path.join(practice, 'folders.txt'), 'utf8').trim().split('\n')) {
    mkdirSync(path.join(www, directory), { recursive: true });
  }
  workspace.edit('www/bitrix/.settings.php', "/run/mysqld/mysqld.sock'", "' . dirname(__DIR__, 2) . '/db.sock'");
  const schemas = listPaths(practice).filter((name) => name.endsWith('.sql'));
  const database = await startDatabase(
    workspace.dir,
    schemas.map((name) => readFileSync(path.join(practice, name), 'utf8')),
  );
  await workspace.run(`stand adopt ${PORTAL}`);
  const clean = {
    files: readPortalFiles(workspace),
    paths: listPortalPaths(workspace),
    database: await database.dump(),
  };
  // Files changed within the current second would be journaled by content, which is rare on a real portal.
  await setTimeout(2000);
  await workspace.run(`stand run --solver reference ${PORTAL}`, 1);
  await workspace.run(`stand recheck latest --keep ${PORTAL}`, 1);

  const dirtyWorkspace = createWorkspace(
    Object.fromEntries(Object.entries(readFileTree(www)).map(([name, text]) => [`www/${name}`, text])),
  );
  expect(dirtyWorkspace.has(JOURNAL)).toBe(true);
  const modes = listPaths(www).map((name) => [name, statSync(path.join(www, name)).mode]);
  return { ...packFixture(dirtyWorkspace, workspace.placeholderValues), modes, database: await database.dump(), clean };
});

/**
 * Rewrites the journal with the ctimes of this copy. The journal identifies most files by ctime, which copying does not
 * preserve.
 */
async function setCtimes(workspace: ReleaseWorkspace) {
  const [, guard, encoded] = /^(.*;)(.*)$/.exec(workspace.read(JOURNAL));
  const journal = JSON.parse(String(gunzipSync(Buffer.from(encoded, 'base64'))));
  const readCtime = (...names) => Math.floor(statSync(path.join(workspace.dir, 'www', ...names)).ctimeMs / 1000);
  journal.folders = journal.folders.map(([directory, entries]) => [
    directory,
    entries.replace(/([^/]+)(\/f:\d+:\d+:)\d+/g, (_, name, signature) => name + signature + readCtime(directory, name)),
  ]);
  journal.since = journal.scope.since = Math.floor(Date.now() / 1000) + 1;
  workspace.write({ [JOURNAL]: guard + gzipSync(JSON.stringify(journal)).toString('base64') });
  await setTimeout(1100);
}

describeEachRelease((release) => {
  test.runIf(canRunSuite('practice'))(
    'a marked portal needs no adoption, and is restored from its journal',
    async () => {
      const workspace = unpackFixture(release, 'portal');
      const { modes, clean } = workspace.fixture;
      for (const [name, mode] of modes) {
        if (!workspace.has(`www/${name}`)) mkdirSync(path.join(workspace.dir, 'www', name));
        chmodSync(path.join(workspace.dir, 'www', name), mode);
      }
      const [database] = await Promise.all([
        startDatabase(workspace.dir, workspace.fixture.database),
        setCtimes(workspace),
      ]);
      expect(readPortalFiles(workspace)).not.toEqual(clean.files);
      expect(await database.dump()).not.toEqual(clean.database);

      workspace.write(createModuleFiles('module', 'acme.other'));
      expect(await workspace.json('stand verify, clean', `stand verify module ${PORTAL}`)).toMatchObject({
        verdict: 'clean',
      });
      expect(listPortalPaths(workspace)).toEqual(clean.paths);
      expect(readPortalFiles(workspace)).toEqual(clean.files);
      expect(await database.dump()).toEqual(clean.database);
      expect(workspace.has(JOURNAL)).toBe(false);
    },
  );
});
