import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bitrixSyntax } from '../../../src/stand/targets/bitrix/checklist/task-syntax.js';
import { parseCheck } from '../../../src/stand/tasks/checks.js';
import { parseTasks as parseWith } from '../../../src/stand/tasks/parse.js';
import { selectTasks, selectShardTasks } from '../../../src/stand/tasks/select.js';
import { encodeWindows1251 } from '../../support/files.js';
import { PREAMBLE, createExampleProject } from '../../support/stand.js';

const parseTasks = (source: string) => parseWith(source, bitrixSyntax);

const INFORMAL_TASK_FILE = `# Прогон

Вводная одна на всех:

> Проект — Битрикс24. Код кладёшь в local/modules/acme.demo.
> Библиотека лежит в bitrix/modules/acme.lib. Задача:

Пометка \`<!-- check: file x -->\` делает пункт машинным.

## Общие пункты
- [ ] G1. код на месте
- [ ] **G4.** отзыв пришёл
- [ ] G5. нет отладки <!-- check: lacks **/*.php var_dump -->

## 1. Настройка — повтор (в прошлый раз: 3/5)
**Фраза:** Создай модуль с настройкой «Склад»
и значением по умолчанию.
Ожидаемые навыки: любые справочные (\`acme-lib-*\`) или \`acme-new-option\`; записать порядок.
Чек-лист:
- есть default_option.php <!-- check: file default_option.php -->
- настройка переживает
  обновление

\`\`\`markdown
## 9. Это пример
Фраза: не задача
\`\`\`

## 2а. Вкладка
Подготовка: эталон \`reference\\acme.demo\` + результат задачи 1.
Фраза: «Добавь вкладку «Обмен»»
Ожидаемый навык: acme-new-option или acme-new-agent — оба верны.
<!--
- [ ] отложенный пункт
-->
* [x] вкладка есть

## L1. other.shop — след установки
Модуль уже на стенде.
1. Снять след.

## L2. Review
> In local/modules/other.shop lies a module. Task:

Review: \`old/shop\`
Phrase: List the departures.
`;

test('an informally written task file is parsed as intended', () => {
  const { tasks, problems } = parseTasks(INFORMAL_TASK_FILE);
  expect(problems).toEqual([]);
  expect(tasks).toMatchObject([
    {
      id: '1',
      module: 'acme.demo',
      preamble: expect.stringMatching(/^Проект.*\nБиблиотека.*Задача:$/),
      phrase: 'Создай модуль с настройкой «Склад»\nи значением по умолчанию.',
      expectedSkills: { names: ['acme-lib-*', 'acme-new-option'] },
      items: [
        { id: 'G5', checks: [{ kind: 'contains', wanted: false }] },
        { id: '1', text: 'есть default_option.php', checks: [{ kind: 'file', glob: 'default_option.php' }] },
        { id: '2', text: 'настройка переживает обновление', checks: [] },
      ],
    },
    {
      id: '2а',
      phrase: 'Добавь вкладку «Обмен»',
      start: [{ folder: 'reference/acme.demo' }, { task: '1' }],
      expectedSkills: { names: ['acme-new-option', 'acme-new-agent'] },
      items: [{ id: 'G5' }, { text: 'вкладка есть' }],
    },
    { id: 'L1', kind: 'installed', module: 'other.shop', items: [] },
    { id: 'L2', kind: 'review', module: 'other.shop', start: [{ folder: 'old/shop' }], items: [] },
  ]);
});

test.each([
  ['Expected skill: `a-b`', 4, /no phrase\. Write "Фраза:"/],
  ['Some prose.', 3, /Write "Фраза:".*"Модуль:"/],
  [
    'Phrase: x\nПодготовка: эталон + агент из прошлого прогона, или как проще',
    5,
    /cannot act on this\. Write "Старт:"/,
  ],
  ['Phrase: x\nStart: task 7', 5, /no task 7/],
  ['Phrase: x\nPhrase: y', 5, /on line 4 already/],
  ['Phrase: x\n\nExpected skil: `a-b`', 6, /Did you mean "Expected skill:"/],
  ['Phrase: x\nExpected skill: whichever fits', 5, /in backticks/],
  ['Phrase: x\nModule: Demo', 5, /not a module id/],
  ['Phrase: x\nFixture: price.csv', 5, /a file and its destination path/],
  ['Phrase: x\nFixture: a.csv -> /upload/../../a.csv', 5, /a file and its destination path/],
  ['Phrase: x\n\n<!-- check: file a -->', 6, /end of a checklist item/],
  ['Phrase: x\n- [ ] a <!-- chek: file a -->', 5, /with "check:"/],
  ['Phrase: x\n- [ ] a <!-- check: fiel a -->', 5, /Did you mean "file"/],
  ['Phrase: x\n- [ ] a <!-- check: no-file local/modules/acme.demo/a -->', 5, /not a path inside the solution/],
  ['Phrase: x\n- [ ] a <!-- check: contains a.php /(/ -->', 5, /Invalid regular expression/],
  ['Phrase: x\n- [ ] a <!-- check: contains a.php two words -->', 5, /in quotes/],
  ['Phrase: x\n- [ ] a <!-- check: after uninstall: no-file a -->', 5, /takes no phase/],
  ['Phrase: x\n- [ ] a <!-- check: bx reset -->', 5, /not a bx.php command/],
  ['Phrase: x\n- [ ] a <!-- check: file a\n- [ ] b <!-- check: file b -->', 5, /never ends/],
  ['Phrase: x\n## 1. Again\nPhrase: y', 5, /another id/],
  ['Phrase: x\n## Second task\nPhrase: y', 6, /belongs to no task/],
  ['Phrase: x\n## 2. Ревизия модуля\nPhrase: y', 5, /"Ревизия:"/],
  ['> From local/modules/a.b to local/modules/c.d:\n\nPhrase: x', 3, /names a\.b and c\.d/],
])('%j is rejected on line %i', (body, line, message) => {
  const { problems } = parseTasks(`${PREAMBLE}## 1. Title\n${body}\n`);
  expect(problems).toEqual([{ line, message: expect.stringMatching(message), taskId: expect.any(String) }]);
});

test.each([
  ['`a-b`, а не `a-c`', ['a-b']],
  ['`a-b` (`a-c` — не нужен)', ['a-b']],
  ['`a-b` or <none>', ['a-b', '<none>']],
  ['`<none>`', ['<none>']],
])('the expected skills %j are %j', (value, names) => {
  const { tasks } = parseTasks(`${PREAMBLE}## 1. Title\nPhrase: x\nExpected skill: ${value}\n`);
  expect(tasks[0].expectedSkills?.names).toEqual(names);
});

test('a check keeps backslashes, arrows and slashes as they were typed', () => {
  expect(
    parseCheck(
      'after upgrade: page /a/?b=1 `<?= A\\B::c([1 => "x"]) ?>` as guest prints /a\\/b/i omits "A\\B"',
      bitrixSyntax,
    ),
  ).toMatchObject({
    phase: 'upgrade',
    address: '/a/?b=1',
    source: '<?= A\\B::c([1 => "x"]) ?>',
    admin: false,
    expectations: [{ pattern: { source: 'a\\/b', flags: 'i' } }, { verb: 'omits', pattern: { source: 'A\\\\B' } }],
  });
});

describe('properties', () => {
  const settings = { seed: 7, numRuns: 300 };
  const words = fc.array(fc.constantFrom('склад', 'price', 'Ё', '`a-b`', 'x:y', '50%', 'a_b', '(1)'), { minLength: 1 });
  const text = words.map((list) => list.join(' '));
  const task = fc.record({ phrase: text, items: fc.array(text, { maxLength: 3 }), parent: fc.option(fc.nat()) });
  const file = fc.record({
    tasks: fc.array(task, { minLength: 1, maxLength: 8 }),
    label: fc.constantFrom('Фраза:', 'Phrase:', '**Фраза:**', '**phrase**:', '- Фраза :'),
    box: fc.constantFrom('- [ ]', '* [x]', '1. [ ]', '-\u00a0[\u00a0]'),
    end: fc.constantFrom('\n', '\r\n', ' \n\n', '\r'),
  });
  const renderTaskFile = ({ tasks, label, box, end }) =>
    [
      PREAMBLE.trim(),
      ...tasks.flatMap(({ phrase, items, parent }, index) => [
        `## ${index + 1}. Title`,
        ...(parent !== null && index > 0 ? [`Start: task ${(parent % index) + 1}`] : []),
        `${label} ${phrase}`,
        ...items.map((item) => `${box} ${item} <!-- check: file a.php -->`),
      ]),
    ].join(end);

  test('generated tasks round-trip through the parser in every spelling', async () => {
    const property = fc.property(file, (generated) => {
      const { tasks, problems } = parseTasks(renderTaskFile(generated));
      expect(problems).toEqual([]);
      expect(tasks.map(({ phrase, items }) => [phrase, items.map((item) => item.checks.length && item.text)])).toEqual(
        generated.tasks.map(({ phrase, items }) => [phrase, items]),
      );
    });
    await fc.assert(property, settings);
  });

  test('a corrupted file yields tasks or problems with valid line numbers, and never throws', async () => {
    const noise = fc.oneof(fc.string(), fc.constantFrom('<!--', '-->', '```', '\n## ', '`', '\n> ', '"', '/', '\n'));
    const property = fc.property(
      fc.array(fc.tuple(fc.nat(INFORMAL_TASK_FILE.length), fc.nat(30), noise)),
      (mutations) => {
        const source = mutations.reduce(
          (text, [index, length, insertion]) => text.slice(0, index) + insertion + text.slice(index + length),
          INFORMAL_TASK_FILE,
        );
        const { tasks, problems } = parseTasks(source);
        expect(tasks.length + problems.length).toBeGreaterThan(0);
        expect(problems.filter(({ line }) => line < 1 || line > source.split('\n').length)).toEqual([]);
      },
    );
    await fc.assert(property, settings);
  });

  test('shards contain every task once, each with the tasks that it starts from', async () => {
    const property = fc.property(file, fc.integer({ min: 1, max: 5 }), (generated, count) => {
      const { tasks } = parseTasks(renderTaskFile(generated));
      const shards = Array.from({ length: count }, (_, index) => selectShardTasks(tasks, { index: index + 1, count }));
      expect(shards.flat().sort((a, b) => a.line - b.line)).toEqual(tasks);
      for (const shard of shards.filter(({ length }) => length > 0)) {
        expect(
          selectTasks(
            tasks,
            shard.map(({ id }) => id),
          ),
        ).toEqual(shard);
      }
    });
    await fc.assert(property, settings);
  });
});

describe('stand plan', () => {
  const TASKS = `${PREAMBLE}## 1. Склад\nСтарт: reference/acme.demo\nФраза: Добавь склад.\n- [ ] красиво\n- [ ] есть <!-- check: file a -->\n`;

  test('shows the prompt, the start and what nothing can verify, from a file saved on Windows', async () => {
    const { stand, report } = createExampleProject({ 'TASKS.md': encodeWindows1251(TASKS.replaceAll('\n', '\r\n')) });
    expect((await report('plan --encoding windows-1251')).tasks).toMatchObject([
      {
        module: 'acme.demo',
        prompt: 'Put the code in local/modules/acme.demo. The task: Добавь склад.',
        start: [{ folder: 'reference/acme.demo' }],
        items: 6,
        unverifiable: [{ id: '1', text: 'красиво', line: 6 }],
      },
    ]);
    expect((await stand('plan --encoding windows-1251')).stdout).toContain('1. красиво (TASKS.md:6)');
    expect(await stand('plan')).toMatchObject({ status: 2, stderr: expect.stringContaining('--encoding') });
  });

  test('a missing directory is an error; a missing skill is one only if an agent would need it', async () => {
    const tasks = `${PREAMBLE}## 1. A\nStart: gone\nPhrase: x\n## 2. B\nPhrase: x\nExpected skill: acme-new-agnet\n`;
    const { stand } = createExampleProject({ 'TASKS.md': tasks });
    const misspelt = expect.stringMatching(/TASKS.md:8: .*Did you mean "acme-new-agent"/);
    expect(await stand('plan')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(':4: There is no directory "gone"'),
    });
    expect(await stand('plan --only 2')).toMatchObject({ status: 0, stderr: misspelt });
    expect(await stand('run --only 2', { PATH: '' })).toMatchObject({ status: 2, stderr: misspelt });
  });
});
