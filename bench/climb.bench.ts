import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { BIN, runEmptyNode, measureMedianTimes, runProcess, type BenchmarkResult } from './support/measure.ts';

const DIRECTORY_COUNT = 20;
const FILES_PER_DIRECTORY = 25;
const CHECK = 'cat score';

export async function runBenchmark(scratchDirectory: string): Promise<BenchmarkResult[]> {
  const options = { cwd: scratchDirectory };
  const writeFile = (file: string, text: string): void => writeFileSync(path.join(scratchDirectory, file), text);
  for (let directoryIndex = 0; directoryIndex < DIRECTORY_COUNT; directoryIndex++) {
    mkdirSync(path.join(scratchDirectory, `part${directoryIndex}`));
    for (let fileIndex = 0; fileIndex < FILES_PER_DIRECTORY; fileIndex++)
      writeFile(`part${directoryIndex}/${fileIndex}.php`, `<?php // ${directoryIndex} ${fileIndex}\n`.repeat(100));
  }
  let bestScore = 1000;
  writeFile('score', `${bestScore}`);
  await runProcess('git', ['init', '--quiet'], options);
  await runProcess('git', ['config', 'user.name', 'Bench'], options);
  await runProcess('git', ['config', 'user.email', 'bench@example.com'], options);
  await runProcess('git', ['add', '--all'], options);
  await runProcess('git', ['commit', '--quiet', '-m', 'Start'], options);
  const init = ['init', 'bench', '--goal=Less', `--check=${CHECK}`, '--direction=min', '--lock=part0'];
  await runProcess(process.execPath, [BIN, 'climb', ...init], options);

  const tryStep = (score: number, status: number): Promise<string> => {
    writeFile('score', `${score}`);
    return runProcess(process.execPath, [BIN, 'climb', 'try', 'An idea'], { ...options, statuses: [status] });
  };
  const [node, check, kept, reverted] = await measureMedianTimes([
    runEmptyNode,
    () => runProcess('sh', ['-c', CHECK], options),
    () => tryStep(--bestScore, 0),
    () => tryStep(bestScore + 1, 1),
  ]);
  return Object.entries({ kept, reverted }).map(([outcome, time]) => ({
    label: `what try adds to the check, step ${outcome}`,
    ratio: (time - check) / node,
    target: 12,
    baseline: 'node -e 0',
    detail: `${Math.round(time - check)} ms, ${DIRECTORY_COUNT * FILES_PER_DIRECTORY} files`,
  }));
}
