import { mkdirSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { onTestFinished, vi } from 'vitest';

/** PHP code that prints the statements that recreate the database, one on each line. */
const DUMP = `
$db = new mysqli(null, 'bitrix', '', 'portal', 0, $argv[1]);
$db->set_charset('utf8mb4');
foreach ($db->query('SHOW TABLES')->fetch_all() as [$table]) {
  $create = $db->query("SHOW CREATE TABLE $table")->fetch_row()[1];
  echo preg_replace(['/\\n */', '/ AUTO_INCREMENT=\\d+/'], [' ', ''], $create), ";\\n";
  foreach ($db->query("SELECT * FROM $table ORDER BY 1, 2")->fetch_all() as $row) {
    $cells = array_map(fn ($cell) => $cell === null ? 'NULL' : "'" . $db->real_escape_string($cell) . "'", $row);
    echo "INSERT INTO $table VALUES (", implode(', ', $cells), ");\\n";
  }
}`;

/** Starts a private MariaDB on `<directory>/db.sock`, initialized with `statements` and stopped when the test ends. */
export async function startDatabase(directory: string, statements: string[]) {
  const [data, socket, schema] = ['db', 'db.sock', 'db.sql'].map((name) => path.join(directory, name));
  mkdirSync(data);
  const preamble = [
    'CREATE DATABASE IF NOT EXISTS portal CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci;',
    'USE portal;',
  ];
  writeFileSync(schema, `${[...preamble, ...statements].join('\n')}\n`);
  const settings = [
    ...['no-defaults', `datadir=${data}`, `socket=${socket}`, `init-file=${schema}`, `user=${userInfo().username}`],
    ...['skip-networking', 'skip-grant-tables', 'character-set-server=utf8mb4', 'default-time-zone=+00:00'],
    ...[
      'innodb-buffer-pool-size=32M',
      'innodb-log-file-size=8M',
      'innodb-use-native-aio=0',
      'innodb-stats-persistent=0',
    ],
  ];
  const flags = settings.map((setting) => `--${setting}`);
  const server = execa('mariadbd', flags, { env: { PATH: `${process.env.PATH}:/usr/sbin` }, reject: false });
  onTestFinished(async () => {
    server.kill('SIGKILL');
    await server;
  });
  let log = '';
  server.stderr.on('data', (chunk) => (log += chunk));
  const hasExited = () => server.nodeChildProcess.exitCode !== null;
  await vi.waitUntil(() => log.includes('ready for connections') || hasExited(), 120_000);
  if (hasExited()) throw new Error(`MariaDB did not start:\n${log}`);
  return { dump: async () => (await execa('php', ['-r', DUMP, socket], { lines: true })).stdout };
}
