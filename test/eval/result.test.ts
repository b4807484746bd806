import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatEvalText } from '../../src/eval/formats/text.js';
import { formatEvalSummaryLine } from '../../src/eval/formats/labels.js';
import { computeWilsonInterval } from '../../src/eval/statistics.js';
import { applyNoStyle } from '../../src/output/terminal.js';
import { encodeInCodePage, ROOT, createTestDirectory } from '../support/files.js';
import { startMessagesServer, startOpenAiServer } from '../support/model-server.js';
import {
  createToolCallResponse,
  runEvalInProcess,
  runEvalAsJson,
  respondWithScriptedPick,
  createPhrases,
  createSkillFiles,
  createTwoSkillProject,
} from '../support/eval.js';

const OFFLINE = { provider: 'offline' } as const;
const PHRASE_FILE = 'skills/alpha/evals/selection.json';

describe('a reply that calls every skill, the right one first', () => {
  const blocks = ['alpha', 'beta'].map((name) => ({ type: 'tool_use', name }));
  it.each([
    ['as calls', 'openai', createToolCallResponse(['alpha', 'beta'])],
    ['as blocks', 'anthropic', { status: 200, body: { content: blocks, stop_reason: 'tool_use' } }],
    ['in tags', 'openai', '<tool_call>{"name": "alpha"}</tool_call><tool_call>{"name": "beta"}</tool_call>'],
    ['in one list', 'openai', '[TOOL_CALLS][{"name": "alpha"}, {"name": "beta"}]'],
    ['as Python', 'openai', '[alpha(), beta()]'],
  ] as const)('%s is a miss, also from the cache, and the output explains why', async (_form, provider, reply) => {
    const { env } = await (provider === 'openai' ? startOpenAiServer : startMessagesServer)(() => reply);
    const cwd = createTwoSkillProject(2);
    for (const cached of [0, 2]) {
      const result = await runEvalInProcess(cwd, env, { provider, cacheDir: 'cache' });
      expect(result).toMatchObject({ gate: 'failed', hits: 0, errors: 0, cached });
      expect(formatEvalText(result, applyNoStyle)).toMatch(
        /called at once: alpha, beta[^]*In 2 trials the model called several/,
      );
    }
  });

  it('is a hit only if all calls are correct, and a repeated call counts once', async () => {
    const { env } = await startOpenAiServer(({ input }) =>
      createToolCallResponse(input.includes('twice') ? ['beta', 'beta'] : ['beta', 'alpha']),
    );
    const cases = [...createPhrases(1, 'either', ['alpha', 'beta']), ...createPhrases(1, 'twice', 'beta')];
    const result = await runEvalInProcess(
      createTestDirectory({ ...createSkillFiles('alpha', cases), ...createSkillFiles('beta') }),
      env,
    );
    expect(result.cases.map(({ hits, calledTogether }) => [hits, calledTogether])).toEqual([
      [1, [['beta', 'alpha']]],
      [1, undefined],
    ]);
  });

  it('is a miss with more skills than fit in one request', async () => {
    const { env } = await startOpenAiServer(({ tools }) => createToolCallResponse(tools.map(({ name }) => name)));
    const others = Array.from({ length: 150 }, (_, index) => createSkillFiles(`other-${index}`));
    const cwd = createTestDirectory(Object.assign(createSkillFiles('alpha', createPhrases(1, 'alpha')), ...others));
    expect(await runEvalInProcess(cwd, env)).toMatchObject({ hits: 0, errors: 0, usage: { requests: 2 } });
  });
});

it('prints an interval that contains the printed score', async () => {
  const result = await runEvalInProcess(createTwoSkillProject(), {}, OFFLINE);
  const formatLine = (hits: number, trials: number) =>
    formatEvalSummaryLine({
      ...result,
      hits,
      trials,
      score: hits / trials,
      interval: computeWilsonInterval(hits / trials, trials),
    });
  expect(formatLine(9999, 10_000)).toContain('0.999 (95%: 0.999-1.000)');
  const property = fc.property(fc.integer({ min: 1, max: 100_000 }), fc.nat(), (trials, randomValue) => {
    const [, score, low, high] = /= (\S+) \(95%: (\S+)-(\S+)\)/
      .exec(formatLine(randomValue % (trials + 1), trials))!
      .map(Number);
    return low <= score && score <= high;
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

it('evaluates short phrases, and reports the position of each invalid entry', async () => {
  const { env } = await startOpenAiServer(() => ({ tool: 'alpha' }));
  const shortPhrases = ['fix it', 'почини'].map((input) => ({ input, expected: 'alpha' }));
  expect(await runEvalInProcess(createTestDirectory(createSkillFiles('alpha', shortPhrases)), env)).toMatchObject({
    hits: 2,
  });
  const oneLine = '[{"input":"","expected":"alpha"},{"input":7,"expected":"alpha"}]';
  await expect(
    runEvalInProcess(createTestDirectory({ ...createSkillFiles('alpha'), [PHRASE_FILE]: oneLine }), env),
  ).rejects.toThrow(/json:1:11: .*\n.*json:1:43: /);
});

it('reports an oversized skill as over the size limit, not as lacking a description', async () => {
  const { env } = await startOpenAiServer(respondWithScriptedPick);
  const oversizedSkill = {
    'skills/beta/SKILL.md': createSkillFiles('beta')['skills/beta/SKILL.md'] + 'text\n'.repeat(500_000),
  };
  const { notOffered } = await runEvalInProcess(
    createTestDirectory({ ...createSkillFiles('alpha', createPhrases(1, 'alpha')), ...oversizedSkill }),
    env,
  );
  expect(notOffered).toEqual([{ name: 'beta', reason: expect.stringContaining('over the limit of 2 MB') }]);
  await expect(runEvalInProcess(createTestDirectory(oversizedSkill), env)).rejects.toThrow('over the limit of 2 MB');
});

describe('files in other encodings', () => {
  const FILES = ['SKILL.md', 'evals/selection.json'].map((name) => `skills/acme-new-agent/${name}`);
  const readExampleText = (file: string) =>
    readFileSync(path.join(ROOT, 'example', file), 'utf8').replace(/[^\n -~а-яА-ЯёЁ]/g, ' ');
  const createEncodedProject = (encodeText: (text: string) => Buffer) =>
    createTestDirectory(Object.fromEntries(FILES.map((file) => [file, encodeText(readExampleText(file))])));

  it.each(['windows-1251', 'koi8-r', 'ibm866', 'utf-16le'])(
    'produce the same requests as UTF-8 files: %s',
    async (encoding) => {
      const { env, requests } = await startOpenAiServer(() => ({ tool: 'acme-new-agent' }));
      const encodeText = (text: string) =>
        encoding === 'utf-16le' ? Buffer.from(`\ufeff${text}`, encoding) : encodeInCodePage(encoding, text);
      const requestBodies = [];
      for (const cwd of [createEncodedProject(encodeText), createEncodedProject((text) => Buffer.from(text))]) {
        const encodingFlags = requestBodies.length === 0 && encoding !== 'utf-16le' ? ['--encoding', encoding] : [];
        await runEvalAsJson(cwd, env, '--concurrency', '1', ...encodingFlags);
        requestBodies.push(requests.splice(0).map(({ raw }) => raw));
      }
      expect(requestBodies[0]).toEqual(requestBodies[1]);
      expect(requestBodies[0][0]).toMatch(/[а-я]{5}/);
    },
  );

  const createMixedEncodingBuffer = (before: string, after: string) =>
    Buffer.concat([Buffer.from(before), encodeInCodePage('windows-1251', 'старая строка'), Buffer.from(after)]);

  it.each([
    [
      PHRASE_FILE,
      createMixedEncodingBuffer(
        '[{"input": "новая фраза", "expected": "alpha"}, {"input": "',
        '", "expected": "alpha"}]',
      ),
    ],
    [PHRASE_FILE, Buffer.from('[{"input": "open the café menu", "expected": "alpha"}]', 'latin1')],
    ['skills/alpha/SKILL.md', createMixedEncodingBuffer('---\nname: alpha\ndescription: Новое описание, ', '\n---\n')],
  ])('are rejected, with the file name, if the text to send is corrupted: %s', async (file, content) => {
    const cwd = createTestDirectory({ ...createSkillFiles('alpha', createPhrases(1, 'alpha')), [file]: content });
    await expect(runEvalInProcess(cwd, {}, OFFLINE)).rejects.toMatchObject({
      message: expect.stringContaining(file),
      nextStep: expect.stringContaining(content.includes('café', 0, 'latin1') ? '--encoding NAME' : 'Retype'),
    });
  });

  it("are accepted with invalid bytes in a skill's body", async () => {
    const content = createMixedEncodingBuffer('---\nname: alpha\ndescription: Новое описание\n---\n', '\n');
    const cwd = createTestDirectory({
      ...createSkillFiles('alpha', createPhrases(1, 'alpha')),
      'skills/alpha/SKILL.md': content,
    });
    expect((await runEvalInProcess(cwd, {}, OFFLINE)).hits).toBe(1);
  });
});
