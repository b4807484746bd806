// Measures a snapshot of a large portal, from starting the helper to the diff with the previous snapshot, against
// `find`.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as DatabaseModule from '../src/stand/targets/bitrix/portal/backends/practice-database.ts';
import type * as PracticeModule from '../src/stand/targets/bitrix/portal/backends/practice.ts';
import type * as SessionModule from '../src/stand/targets/bitrix/portal/session.ts';
import { importSource } from './support/import-source.ts';
import { measureMedianTimes, runProcess, type BenchmarkResult } from './support/measure.ts';

const FILES = 200_000;
const FILES_PER_DIRECTORY = 10;
const PORTAL_SOURCE = 'src/stand/targets/bitrix/portal';

function fillWithFiles(root: string): void {
  for (let index = 0; index < FILES / FILES_PER_DIRECTORY; index++) {
    const directory = path.join(root, `bitrix/modules/module${index % 80}/lib/part${index % 1040}/directory${index}`);
    mkdirSync(directory, { recursive: true });
    for (let file = 0; file < FILES_PER_DIRECTORY; file++) writeFileSync(`${directory}/component${file}.php`, '');
  }
}

export async function runBenchmark(scratchDirectory: string): Promise<BenchmarkResult[]> {
  const { withPortalSession, copyPracticeRoot, startPracticeDatabase, SOCKET_DIRECTORY } = await importSource<
    typeof SessionModule & typeof PracticeModule & typeof DatabaseModule
  >(
    `${PORTAL_SOURCE}/session.ts`,
    `${PORTAL_SOURCE}/backends/practice.ts`,
    `${PORTAL_SOURCE}/backends/practice-database.ts`,
  );
  const [root, sockets] = [path.join(scratchDirectory, 'www'), path.join(scratchDirectory, 'db')];
  const env = { PATH: process.env.PATH };
  copyPracticeRoot(root);
  const settings = path.join(root, 'bitrix/.settings.php');
  writeFileSync(settings, readFileSync(settings, 'utf8').replace(SOCKET_DIRECTORY, sockets));
  mkdirSync(path.join(root, 'tools/bx-state'), { recursive: true });
  writeFileSync(path.join(root, 'tools/bx-state/adopted.php'), '');
  fillWithFiles(root);
  // Files modified in the last two seconds are hashed. A real portal's files are older than that.
  await sleep(2000);

  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(await startPracticeDatabase(sockets, env));
  const project = { cwd: scratchDirectory, configDir: scratchDirectory, config: {}, env };
  // The output is discarded, so that the time excludes reading it in this process.
  const runFind = (): Promise<string> => runProcess('find', [root, '-fprintf', '/dev/null', '%p %s %T@\n']);
  const {
    times: [snapshot, find],
  } = await withPortalSession({ project, portal: `local:${root}` }, async (session) => ({
    times: await measureMedianTimes([() => session.computeFootprint(), runFind], 5),
  }));
  const detail = `${snapshot.toFixed(0)} ms against ${find.toFixed(0)} ms`;
  return [
    { label: 'a footprint of 200,000 files', ratio: snapshot / find, target: 2, baseline: 'find -printf', detail },
  ];
}
