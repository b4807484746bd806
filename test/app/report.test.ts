import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { inflateSync } from 'node:zlib';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { findBrowser } from '../../scripts/system-requirements.js';
import { createRun, saveResult } from '../../src/stand/results/store.js';
import { runCli } from '../support/cli.js';
import { ROOT, createTestDirectory, writeTree } from '../support/files.js';
import { startOpenAiServer } from '../support/model-server.js';
import { createPhraseFileTree, createSkillFileTree } from '../support/skills.js';
import { canRunSuite } from '../support/system.js';

const MARKUP = `</title></td></svg><script>document.title='ran'</script><img src=x onerror="document.title='ran'"><b>жирный</b>`;

/** Stores a run of one task in both modes; `passed` says how many of its two items each mode passed. */
function storeRun(out: string, day: number, passed: { a: number; b: number }, solverModel?: string) {
  const id = `run-${day}`;
  const planned = ['1-a-1', '1-b-1'];
  const settings = {
    solver: 'claude',
    solverModel,
    mode: 'ab',
    repeat: 1,
    only: [],
    portal: 'practice',
    sandbox: true,
    judge: false,
  };
  const paths = { tasks: '', dir: '', code: [] };
  const run = createRun(out, {
    id,
    startedAt: `2026-01-0${day}T00:00:00Z`,
    settings,
    inputs: {},
    paths,
    planned,
    whole: planned,
  });
  for (const mode of ['a', 'b']) {
    const items = [0, 1].map((n) => ({
      id: `${n}`,
      key: `${n}`,
      text: MARKUP,
      evidence: MARKUP,
      by: 'check',
      answer: n < passed[mode] ? 'yes' : 'no',
    }));
    const tickets = [{ category: 'BUG', title: MARKUP, body: MARKUP }];
    saveResult(run, {
      ...{ run: id, task: '1', title: MARKUP, mode, repeat: 1, verdict: passed[mode] === 2 ? 'pass' : 'fail', items },
      skillsExpected: ['acme-a'],
      footprints: { install: [{ kind: 'file', name: `/upload/${MARKUP}`, change: 'added' }] },
      work: {
        solvedIn: id,
        solver: 'claude',
        basis: 'same',
        prompt: 'same',
        skills: [{ name: MARKUP, action: 1 }],
        tickets,
      },
    });
  }
}

/** A project with results of all three kinds, each holding markup, and its report. */
async function createFullReport(lang: string) {
  const phrases = [
    { input: `промах ${MARKUP}`, expected: 'acme-a' },
    { input: 'попадание в цель', expected: ['acme-a', 'acme-b'] },
  ];
  const cwd = createTestDirectory({
    '.bxshef.json': '{}',
    score: '1\n',
    ...createSkillFileTree('acme-a'),
    ...createSkillFileTree('acme-b'),
    ...createPhraseFileTree('acme-a', phrases),
  });
  await execa(
    'sh',
    ['-c', 'git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm start'],
    { cwd },
  );
  const { env } = await startOpenAiServer(() => ({ tool: 'acme-b' }));
  await runCli(['eval', '--repeat', '3'], { cwd, env });
  storeRun(path.join(cwd, '.bxshef/stand'), 1, { a: 0, b: 1 });
  storeRun(path.join(cwd, '.bxshef/stand'), 2, { a: 0, b: 2 });
  await runCli(['climb', 'init', 'up', '--goal', MARKUP, '--check', 'cat score', '--direction', 'max'], { cwd });
  for (const score of ['5\n', '3\n']) {
    writeTree(cwd, { score });
    await runCli(['climb', 'try', MARKUP], { cwd });
  }
  expect(await runCli(['report'], { cwd, env: { BXSHEF_LANG: lang } })).toMatchObject({
    status: 0,
    stdout: 'report.html',
  });
  return path.join(cwd, 'report.html');
}

async function openInBrowser(file: string, ...flags: string[]) {
  const quiet = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'].map((part) => `--disable-${part}`);
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const home = createTestDirectory();
  const args = [
    '--headless',
    '--no-first-run',
    `--user-data-dir=${home}`,
    ...quiet,
    ...asRoot,
    ...flags,
    pathToFileURL(file).href,
  ];
  return (await execa(findBrowser(), args, { env: { PATH: process.env.PATH, HOME: home }, extendEnv: false })).stdout;
}

/** The red of the page's top left pixel, which no PNG filter changes. */
async function readBackgroundRed(file: string, scheme: 'dark' | 'light') {
  const shot = path.join(createTestDirectory(), 'shot.png');
  await openInBrowser(
    file,
    `--screenshot=${shot}`,
    `--blink-settings=preferredColorScheme=${scheme === 'dark' ? 0 : 1}`,
  );
  const png = readFileSync(shot);
  const at = png.indexOf('IDAT');
  return inflateSync(png.subarray(at + 4, at + 4 + png.readUInt32BE(at - 4)), { finishFlush: 2 })[1];
}

const extractText = (dom: string) =>
  dom
    .replace(/<style>.*<\/style>/s, '')
    .replace(/<[^>]+>/g, ' ')
    .replace(/\s+/g, ' ');

test.runIf(canRunSuite('browser'))('a browser shows the Russian page, with the same statuses', async () => {
  const dom = await openInBrowser(await createFullReport('ru'), '--dump-dom');
  const text = extractText(dom);

  expect(dom).toContain('<html lang="ru">');
  expect(dom).not.toMatch(/<(script|img|b|a|link)\b/);
  expect(text).toMatch(/отчёт bxshef Lint \S+ 2 навыка: .* Стенд pass .* Помогает ли.* acme-a пока неясно \+100%/);
  expect(text).toMatch(/Уровень Где Замечание Правило .*A, без навыков B, с навыками Шум пункты 0 2 /);
  expect(text).toContain('2 из 2 пунктов, взял &lt;/title&gt;');
});

test.runIf(canRunSuite('browser'))('a browser shows every result, as text, in light and in dark', async () => {
  const file = await createFullReport('en');
  const dom = await openInBrowser(file, '--dump-dom');
  const text = extractText(dom);

  expect(dom).toContain('<html lang="en">');

  expect(dom).not.toMatch(/<(script|img|b|a|link)\b/);
  expect(text).toContain('промах &lt;/title&gt;&lt;/td&gt;');
  expect(dom).toMatch(/acme-a<\/th>\s*<td class="bad">3<\/td>.*acme-b<\/th>\s*<td class="good">3<\/td>/s);
  expect(text).toMatch(
    /report Lint \w+ 2 skills: .* Eval .* Stand pass .* Does each skill help.* acme-a can't tell yet \+100%/,
  );
  expect(text).toMatch(/Severity Where Finding Rule .*acme-b\S*:\d+ /);
  expect(text).toMatch(/A, without skills B, with skills Noise items 0 2 /);
  expect(text).toMatch(/0\.500 on 2026-01-01.* 1\.000 on 2026-01-02/);
  expect(text).toContain('install added file /upload/&lt;/title&gt;');
  expect(text).toMatch(/baseline: 1 5: .* 3: .* 1 kept 5 .* 2 reverted 3 /);
  expect(await readBackgroundRed(file, 'light')).toBe(255);
  expect(await readBackgroundRed(file, 'dark')).toBeLessThan(40);
});

test('a saved result of check can be named, and a report replaces only a report', async () => {
  const cwd = createTestDirectory({ 'index.html': 'mine' });
  cpSync(path.join(ROOT, 'example/skills'), path.join(cwd, 'skills'), { recursive: true });
  writeTree(cwd, { 'check.json': (await runCli(['check', '--format', 'json'], { cwd })).stdout });
  const runReport = (...flags: string[]) => runCli(['report', ...flags], { cwd });

  expect(await runReport()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no results.*--eval check.json/s),
  });
  expect(await runReport('--eval', 'index.html')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not a result'),
  });
  expect((await runReport('--eval', 'check.json', '--out', 'index.html')).status).toBe(2);
  expect([(await runReport('--eval', 'check.json')).status, (await runReport('--eval', 'check.json')).status]).toEqual([
    0, 0,
  ]);
  expect(readFileSync(path.join(cwd, 'report.html'), 'utf8')).toContain('word matching, not a model');
  expect(readFileSync(path.join(cwd, 'index.html'), 'utf8')).toBe('mine');
});

test('a call that failed is an error with its cause, not a miss', async () => {
  const cwd = createTestDirectory({
    '.bxshef.json': '{}',
    ...createSkillFileTree('acme-a'),
    ...createPhraseFileTree(
      'acme-a',
      ['фраза без ответа', 'фраза с ответом'].map((input) => ({ input, expected: 'acme-a' })),
    ),
  });
  let calls = 0;
  const { env } = await startOpenAiServer(() => (calls++ === 0 ? { tool: 'acme-a' } : { status: 500 }));
  await runCli(['eval', '--retries', '0', '--concurrency', '1'], { cwd, env });
  await runCli(['report'], { cwd });

  const page = readFileSync(path.join(cwd, 'report.html'), 'utf8');
  expect(page).toMatch(/<h3>Errors<.*500.*<h3>Confusion/s);
  expect(page).not.toContain('<h3>Misses');
});

test("the trend leaves out another model's runs", async () => {
  const cwd = createTestDirectory();
  ['big', 'small', 'big'].forEach((model, index) => storeRun(cwd, index + 1, { a: 0, b: 1 }, model));
  await runCli(['report', '--stand', '.'], { cwd });
  expect(readFileSync(path.join(cwd, 'report.html'), 'utf8').match(/(?<=0\.500 on )[\d-]+/g)).toEqual([
    '2026-01-01',
    '2026-01-03',
  ]);
});
