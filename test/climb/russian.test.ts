import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { ENV, createScratchRepository } from './scratch-repository.js';

/** Matches text that is never translated: commands, flags, paths, and the markers that agents parse. */
const VERBATIM = /bxshef climb \w+|git log|cat score|--[a-z-]+|\S*[/.]\w\S*|\b[A-Z]{2,}\b/g;

test("prints a climb's output in Russian, and can continue it in English", async () => {
  const repo = createScratchRepository();
  let output = '';
  const runInRussian = async (...args: string[]) => {
    const { stdout, stderr } = await runCli(['climb', ...args], { cwd: repo.dir, env: { ...ENV, BXSHEF_LANG: 'ru' } });
    output += `${stdout}\n${stderr}\n`;
  };
  await runInRussian(
    'init',
    'путь',
    '--goal=цель',
    '--direction=min',
    '--check=cat score',
    '--score=(\\d+)',
    '--target=2x',
  );
  await runInRussian('try', 'пусто');
  repo.write({ score: 'сбой', новый: '' });
  await runInRussian('try', 'сломать');
  await runInRussian('relock', '--why=страховка', '--guard=true', '--repeat=1');
  await runInRussian('run', '--proposer=echo 40 > score; echo идея');
  await runInRussian('status');

  expect(output).toMatch(/^REVERTED — шаг 1 откачен[^]*планка взята[^]*^BAR REACHED/m);
  expect(output.replace(VERBATIM, '·').match(/[a-z]{2,} [a-z]{2,}/gi)).toBeNull();
  expect((await repo.cli('report')).stdout).toMatch(/bar reached[^]*1 guard passed on the best commit/);
});
