import { describe, expect, it } from 'vitest';
import { createOfflineSelector } from '../../../src/eval/selectors/offline.js';
import { runCli } from '../../support/cli.js';
import { createTestDirectory } from '../../support/files.js';
import { runEvalAsJson, createSkillFiles } from '../../support/eval.js';

const DESCRIPTIONS = {
  cron: 'Фоновые задачи по расписанию. Не для выгрузки заказов и не для выгрузки товаров.',
  export: 'Выгрузка заказов и товаров в файл для бухгалтерии, с учётом скидок: «сделай файл».',
  mail: 'Sending newsletters to subscribers.',
  hanzi: '数据库迁移工具',
};

describe('word matching', () => {
  const selector = createOfflineSelector(
    Object.entries(DESCRIPTIONS).map(([name, description]) => ({ name, description })),
  );

  it.each([
    ['a Russian form', 'поставь фоновую задачу', 'cron'],
    ['an English form', 'send the newsletter', 'mail'],
    ['е for ё', 'не забудь про учет', 'export'],
    ['a typo', 'newsleters', 'mail'],
    ['a script without spaces', '请帮我做数据库迁移', 'hanzi'],
    ['words that a boundary repeats', 'нужны выгрузки заказов', 'export'],
    ['an unrelated task', 'поменяй цвет кнопки', '<none>'],
    ['function words alone', 'и для, и по, и с, и в', '<none>'],
    ['a verb that starts any request', 'сделай резервную копию', '<none>'],
    ['no words', '?!', '<none>'],
  ])('handles %s', async (_what, input, expected) => {
    expect(await selector.pick(input)).toBe(expected);
  });
});

describe('with no model', () => {
  const createProjectWithMiss = () =>
    createTestDirectory({
      ...createSkillFiles('cron', [{ input: 'каждую ночь выгрузка товаров, задача', expected: 'cron' }], {
        description: DESCRIPTIONS.cron,
      }),
      ...createSkillFiles('export', undefined, { description: DESCRIPTIONS.export }),
    });

  it('prints the matched words of a miss, states that no model was used, and enforces no gate', async () => {
    const run = await runCli(['eval', '--min', '1'], {
      cwd: createProjectWithMiss(),
      env: { BXSHEF_EVAL_KEY: '', BXSHEF_EVAL_URL: ' ' },
    });
    expect(run.stdout).toContain('export has выгрузка, товаров; cron has задача');
    expect(run.stdout.split('\n').at(-1)).toMatch(/0\/1 .*word matching, not a model.*--min 1 is not enforced/);
    expect(run).toMatchObject({ status: 0, stderr: expect.stringContaining('BXSHEF_EVAL_KEY') });
  });

  it.each([[['--require-model']], [['--format', 'score']]])('exits with 2 for %j', async (args) => {
    const run = await runCli(['eval', ...args], { cwd: createProjectWithMiss() });
    expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('BXSHEF_EVAL_KEY') });
  });

  it('gives a set with no phrases no score and status 0, unless the gate is enforced', async () => {
    const cwd = createTestDirectory(createSkillFiles('reference'));
    const run = await runEvalAsJson(cwd, {});
    expect([run.status, run.json()]).toMatchObject([0, { gate: 'not-enforced', score: null, trials: 0 }]);
    expect((await runCli(['eval'], { cwd })).stdout).toMatch(/no score.*no verdict: no skill has phrases/);
    expect((await runEvalAsJson(cwd, {}, '--provider', 'offline')).status).toBe(2);
  });

  it('enforces --min, and prints a score, when offline is chosen', async () => {
    const run = await runEvalAsJson(createProjectWithMiss(), {}, '--provider', 'offline');
    expect([run.status, run.json()]).toMatchObject([1, { provider: 'offline', model: null, gate: 'failed' }]);
    const score = await runCli(['eval', '--provider', 'offline', '--format', 'score'], {
      cwd: createProjectWithMiss(),
    });
    expect(score).toMatchObject({ status: 0, stdout: '0' });
  });
});
