import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import {
  SOCKET_DIRECTORY,
  startPracticeDatabase,
} from '../../src/stand/targets/bitrix/portal/backends/practice-database.js';
import { copyPracticeRoot } from '../../src/stand/targets/bitrix/portal/backends/practice.js';
import { runCli } from './cli.js';

/** Starts the practice kernel in a plain directory with its own MariaDB. bxshef treats it as a real local portal. */
export async function startLocalPortal({ adopt = true } = {}) {
  const directory = realpathSync(mkdtempSync(path.join(tmpdir(), 'bxshef-local-')));
  const root = path.join(directory, 'www');
  copyPracticeRoot(root);
  const settings = path.join(root, 'bitrix/.settings.php');
  writeFileSync(settings, readFileSync(settings, 'utf8').replace(SOCKET_DIRECTORY, path.join(directory, 'db')));
  const stopDatabase = await startPracticeDatabase(path.join(directory, 'db'), { PATH: process.env.PATH });
  const stopPortal = async () => {
    await stopDatabase();
    rmSync(directory, { recursive: true, force: true });
  };
  const portal = `local:${root}`;
  if (adopt) await runCli(['stand', 'adopt', '--portal', portal]);
  return { portal, root, env: {}, stopDatabase, stop: stopPortal };
}
