import { describe, expect, test } from 'vitest';
import { lintFileTree, createPhraseFileTree, collectRuleFindings, createSkillFileTree } from '../support/skills.js';

const NAME = 'acme-new-job';
const SELECTION = `skills/${NAME}/evals/selection.json`;
const OWN_PHRASES = [
  { input: 'каждую ночь считай остатки', expected: NAME },
  { input: 'раз в час чисти журнал', expected: [NAME], notes: 'реальная' },
];
const UNRELATED_PHRASE = { input: 'поменяй цвет кнопки', expected: '<none>' };
const SET = {
  ...createSkillFileTree(NAME, { body: 'В конце: acme-feedback.' }),
  ...createSkillFileTree('acme-feedback', { description: '字'.repeat(80) }),
};

test.each([
  ['complete', [...OWN_PHRASES, UNRELATED_PHRASE], []],
  ['a neighbour in place of <none>', [...OWN_PHRASES, { ...UNRELATED_PHRASE, expected: 'acme-feedback' }], []],
  ['two phrases', [OWN_PHRASES[0], UNRELATED_PHRASE], ['error evals-coverage 1:1']],
  ['none for a neighbour', [...OWN_PHRASES, { ...UNRELATED_PHRASE, expected: NAME }], ['error evals-coverage 1:1']],
  [
    'none for itself',
    [1, 2, 3].map((n) => ({ ...UNRELATED_PHRASE, input: UNRELATED_PHRASE.input + n })),
    ['error evals-coverage 1:1'],
  ],
  [
    'a short input',
    [{ input: 'коротко', expected: NAME }, ...OWN_PHRASES, UNRELATED_PHRASE],
    ['warning evals-format 3:14'],
  ],
  ['a blank input', [{ input: ' ', expected: NAME }], ['error evals-format 3:14']],
  ['no answers', [{ ...UNRELATED_PHRASE, expected: [] }], ['error evals-format 4:17']],
  ['a misspelt key', [{ input: UNRELATED_PHRASE.input, expect: NAME }], ['error evals-format 2:3']],
  ['a bare string', [UNRELATED_PHRASE.input], ['error evals-format 2:3']],
  [
    'an unknown skill',
    [{ ...UNRELATED_PHRASE, expected: ['<none>', 'acme-new-jobs'] }, ...OWN_PHRASES],
    ['error evals-unknown-skill 6:7'],
  ],
  [
    'one phrase twice, differently',
    [UNRELATED_PHRASE, { ...UNRELATED_PHRASE, expected: NAME }, OWN_PHRASES[0]],
    ['warning evals-conflict 7:14'],
  ],
])('phrases: %s', async (_, phrases, expected) => {
  expect(await lintFileTree({ ...SET, ...createPhraseFileTree(NAME, phrases) })).toEqual(expected);
});

test.each([
  ['[\n  {"input": "a", "expected": "b"},\n]', 3, /remove the comma/],
  ['[\n  // note\n]', 2, /no comments/],
  ['[\n  {“input”: 1}]', 2, /straight double quotes/],
  ['[{"input": "Acme\\Lib"}]', 1, /backslash/],
  ['{"cases": []}', 1, /Write a list/],
  ['', 1, /empty/],
  ['['.repeat(100_000), 1, /nested too deeply/],
])('bad JSON %#: the line and the cause are named', async (text, line, message) => {
  expect(await collectRuleFindings('evals-format', { ...SET, [SELECTION]: text })).toMatchObject([
    { line, message: expect.stringMatching(message) },
  ]);
});

describe('evals-required', () => {
  test.each([
    [NAME, '', 1],
    [NAME, 'metadata:\n  kind: reference\n', 0],
    ['acme-lib-job', '', 0],
    ['acme-lib-job', 'metadata:\n  kind: operational\n', 1],
  ])('%s with %j', async (name, fields, count) => {
    expect(await collectRuleFindings('evals-required', createSkillFileTree(name, { fields }))).toHaveLength(count);
  });

  test("skill-creator's triggers count, and its other files are left alone", async () => {
    const triggers = [true, true, false].map((should_trigger, n) => ({ query: `phrase ${n}`, should_trigger }));
    const files = {
      [`skills/${NAME}/evals/triggers.json`]: JSON.stringify(triggers),
      [`skills/${NAME}/evals/evals.json`]: '{"skill_name": "x", "evals": []}',
    };
    expect(await lintFileTree({ ...SET, ...files })).toEqual([]);
  });
});

test('a phrase conflicts across files regardless of case and padding, and the order of answers is ignored', async () => {
  const findConflicts = (expected: string[]) =>
    collectRuleFindings('evals-conflict', {
      ...SET,
      ...createPhraseFileTree('acme-feedback', [{ input: ' ПОМЕНЯЙ цвет кнопки ', expected }]),
      ...createPhraseFileTree(NAME, [{ ...UNRELATED_PHRASE, expected: ['<none>', NAME] }]),
    });
  expect(await findConflicts([NAME, '<none>', NAME])).toEqual([]);
  expect(await findConflicts([NAME])).toMatchObject([
    { severity: 'error', file: SELECTION, message: expect.stringContaining('acme-feedback/evals/selection.json:3') },
  ]);
});

describe('feedback-step', () => {
  const collectMessages = async (tree) =>
    (await collectRuleFindings('feedback-step', tree)).map(({ message }) => message);

  test.each(['Только работа.', `Сначала acme-feedback.\n\n## Работа\n\n${'Шаг. '.repeat(50)}`])(
    'must end the skill',
    async (body) => {
      expect(await collectMessages({ ...SET, ...createSkillFileTree(NAME, { body }) })).toEqual([
        expect.stringMatching(/End it with/),
      ]);
    },
  );
  test('must lead to a skill of the set', async () => {
    expect(await collectMessages(createSkillFileTree(NAME, { body: 'acme-feedback' }))).toEqual([
      expect.stringMatching(/has no skill/),
    ]);
  });
});

describe('cross-phrases', () => {
  const similarSkills = {
    ...createSkillFileTree('acme-export', {
      description: 'Выгрузить товары каталога с ценами и остатками в файл CSV.',
    }),
    ...createSkillFileTree('acme-import', {
      description: 'Загрузить товары каталога с ценами и остатками из файла CSV.',
    }),
    ...createSkillFileTree('acme-job'),
  };
  const input = 'выгрузи каталог в файл';

  test('pairs only skills with similar descriptions', async () => {
    expect(await collectRuleFindings('cross-phrases', similarSkills)).toMatchObject([
      { skill: 'acme-import', message: expect.stringContaining('"acme-export"') },
    ]);
  });
  test.each([
    [['acme-export'], 0],
    [['acme-export', 'acme-import'], 1],
  ])('a phrase that expects %j leaves %i', async (expected, count) => {
    const tree = { ...similarSkills, ...createPhraseFileTree('acme-import', [{ input, expected }]) };
    expect(await collectRuleFindings('cross-phrases', tree)).toHaveLength(count);
  });
});
