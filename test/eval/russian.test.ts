import { expect, it } from 'vitest';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { startOpenAiServer } from '../support/model-server.js';
import { createApiError, createSkillFiles } from '../support/eval.js';

/** Commands, flags and statuses are not translated. */
const UNTRANSLATED = /bxshef( (eval|feedback|stand))? [a-z]+|--[a-z-]+( [a-z]+)?/g;
const ENGLISH = /(?<![\w./-])[A-Za-z]+ [a-z]+(?![\w./-])|(?<!\/)\b(the|of|by|or|trials?|phrases?|skills?)\b(?!\/)/g;

it.each([
  [['eval', '--repeat', '2'], 'перехватил 2 пробы у alpha'],
  [['eval', '--selector', 'openai,offline', '--format', 'markdown'], 'Полнота по моделям'],
  [['eval', '--model', 'чужая'], 'не принял ключ'],
  [['eval', 'try', 'выгрузи заказы', '--provider', 'offline'], 'слова: заказы'],
  [['eval', 'harvest'], 'Собирать фразы не из чего'],
  [['feedback', 'send', '--skill', 'alpha', '--outcome', 'done', '--task', 'выгрузка'], 'В отзыве ошибка'],
])('%j prints Russian', async (args, expectedText) => {
  const server = await startOpenAiServer(({ body }) =>
    body.model === 'чужая' ? createApiError(401, 'нет') : { tool: 'beta' },
  );
  const cwd = createTestDirectory({
    ...createSkillFiles('alpha', [{ input: 'выгрузи заказы', expected: 'alpha' }], {
      description: 'Выгружает заказы.',
    }),
    ...createSkillFiles('beta', undefined, { description: 'Считает остатки.' }),
  });
  const { stdout, stderr } = await runCli(args, { cwd, env: { ...server.env, BXSHEF_LANG: 'ru' } });
  expect(stdout + stderr).toContain(expectedText);
  expect((stdout + stderr).replace(UNTRANSLATED, '').match(ENGLISH)).toBeNull();
});
