import { expect, test } from 'vitest';
import { BIN, runCli } from '../../support/cli.js';
import { startMessagesServer, startOpenAiServer } from '../../support/model-server.js';
import { openCheckout, ENV, createScratchRepository } from '../scratch-repository.js';

const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const FILES = {
  'rubric.md': 'Коротко и ясно',
  'good.md': 'Exemplary',
  'a.md': 'very very long',
  'b.md': 'Short',
};

/** Subtracts ten points for each "very" in the submission. */
const gradeByWordCount = ({ input }) => {
  const count = input.slice(input.indexOf('<work-')).match(/very/g)?.length ?? 0;
  return JSON.stringify({ notes: [`Cut <${count}> words`], score: 90 - 10 * count });
};

const runJudge = (repo: { dir: string }, env: object, ...args: string[]) =>
  runCli(['climb', 'judge', ...args], { cwd: repo.dir, env: { ...ENV, ...env } });

test('prints the mean of the files, and writes the notes at the root, out of git', async () => {
  const server = await startOpenAiServer(gradeByWordCount);
  const repo = createScratchRepository({ ...FILES, 'sub/keep': '' });
  const args = ['--rubric', '../rubric.md', '--example', '../good.md', '../a.md', '../b.md'];
  expect(await runJudge(openCheckout(repo.path('sub')), server.env, ...args)).toMatchObject({
    status: 0,
    stdout: '80',
  });
  expect(server.requests.map(({ input }) => /Коротко и ясно[^]*Exemplary/.test(input))).toEqual([true, true]);
  expect(server.requests[0].raw).not.toContain('.md');
  expect(repo.read('.belay/judge-notes.md')).toContain('a.md: 70\n\n- Cut &lt;2&gt; words');
  expect(repo.getGitStatus()).toBe('');
});

test('sends images as images', async () => {
  const server = await startMessagesServer(() => '{"score": 61.5}');
  const repo = createScratchRepository({ ...FILES, shot: PNG });
  const result = await runJudge(
    repo,
    server.env,
    '--provider',
    'anthropic',
    '--rubric',
    'rubric.md',
    'shot',
    '--format',
    'json',
  );
  expect(result.json()).toMatchObject({ score: 61.5, files: [{ file: 'shot' }] });
  expect(server.requests[0].body.messages[0].content).toContainEqual({
    type: 'image',
    source: { type: 'base64', media_type: 'image/png', data: PNG.toString('base64') },
  });
});

test.each([
  ['prose', 'Quite good, about 80'],
  ['a score off the scale', '{"score": 1000}'],
  ['an outage', { status: 500 }],
])('gives no score after %s for one file', async (_condition, reply) => {
  const server = await startOpenAiServer((request) =>
    request.input.includes('Short') ? reply : gradeByWordCount(request),
  );
  const result = await runJudge(
    createScratchRepository(FILES),
    server.env,
    '--retries',
    '0',
    '--rubric',
    'rubric.md',
    'a.md',
    'b.md',
  );
  expect(result).toMatchObject({ status: 2, stdout: '' });
});

test('rejects invalid input before any model call', async () => {
  const server = await startOpenAiServer(gradeByWordCount);
  const repo = createScratchRepository({ ...FILES, empty: '\n', 'app.bin': Buffer.from([1, 2, 0, 0, 200]) });
  for (const [file, message] of [
    ['missing', 'does not exist'],
    ['empty', 'is empty'],
    ['app.bin', 'is not text'],
  ]) {
    expect((await runJudge(repo, server.env, '--rubric', 'rubric.md', 'a.md', file)).stderr).toContain(message);
  }
  expect((await runJudge(repo, {}, '--rubric', 'rubric.md', 'a.md')).stderr).toContain('The judge needs a model');
  expect(server.requests).toEqual([]);
});

test('serves as a check and as a holdout, and leaves no notes on the holdout', async () => {
  const server = await startOpenAiServer(gradeByWordCount);
  const repo = createScratchRepository(FILES);
  repo.context.env = { ...ENV, ...server.env };
  const command = `"${process.execPath}" "${BIN}" climb judge --rubric rubric.md`;
  await repo.init({ checks: [`${command} a.md`], holdout: `${command} b.md`, direction: 'max' });
  expect(repo.read('.belay/judge-notes.md')).toMatch(/^# .*: 70 of 100\n\n## a\.md/);
  expect(await repo.step({ 'a.md': 'very long' })).toMatchObject({ outcome: 'kept', baseline: 70, best: 80 });
});
