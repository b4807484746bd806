import { describe, expect, test } from 'vitest';
import { collectRuleFindings, createSkillFileTree } from '../support/skills.js';

const RUSSIAN = 'Создать фоновую задачу, которая запускается по расписанию и пересчитывает остатки на складах.';
const ENGLISH = 'Create a background job that runs on a schedule and recounts the stock in all the warehouses.';

async function hasWarning(rule: string, parts: { description?: string; body?: string }) {
  const description = parts.description && JSON.stringify(parts.description);
  return (await collectRuleFindings(rule, createSkillFileTree('acme-a', { ...parts, description }))).length > 0;
}

describe('description-boundary', () => {
  test.each([
    [RUSSIAN, true],
    [ENGLISH, true],
    [`${RUSSIAN} Кроме того, чистит журнал.`, true],
    [`${RUSSIAN} Не брать для разовых скриптов.`, false],
    [`${RUSSIAN} Это про агентов, а не про события.`, false],
    [`${ENGLISH} Do NOT use for one-off scripts.`, false],
    [`${ENGLISH} For events, take the other one instead.`, false],
    ['Erstellt eine Hintergrundaufgabe, die nach Zeitplan läuft und die Bestände für das Lager neu berechnet.', false],
    ['Створити фонове завдання, яке запускається за розкладом і перераховує залишки для всіх складів компанії.', false],
    ['Crea una tarea en segundo plano que se ejecuta según un horario y recalcula las existencias del almacén.', false],
  ])('%s: %s', async (description, expected) => {
    expect(await hasWarning('description-boundary', { description })).toBe(expected);
  });

  test('naming a neighbour is a boundary', async () => {
    const tree = {
      ...createSkillFileTree('acme-a', { description: `${RUSSIAN} События — в acme-b.` }),
      ...createSkillFileTree('acme-b'),
    };
    expect(await collectRuleFindings('description-boundary', tree)).toEqual([]);
  });
});

describe('description-vendor', () => {
  test.each([
    [`${RUSSIAN} Для модуля линейки vendor.*.`, true],
    [`${RUSSIAN} В любом модуле линейки vendor.*.`, true],
    [`${RUSSIAN} Работает в модулях Битрикса vendor.*.`, true],
    [`${RUSSIAN} Только в наших модулях.`, true],
    [`${ENGLISH} For vendor.* modules.`, true],
    [`${ENGLISH} Use in acme.* projects.`, true],
    [`${RUSSIAN} В любом модуле, не только в модулях линейки vendor.*.`, false],
    [`${RUSSIAN} Строится на модуле acme.lib.`, false],
    [`${RUSSIAN} Вызывает методы crm.deal.* по REST.`, false],
    [`${ENGLISH} In any module, including vendor.* modules.`, false],
  ])('%s: %s', async (description, expected) => {
    expect(await hasWarning('description-vendor', { description })).toBe(expected);
  });
});

describe('vague-reference', () => {
  test.each([
    ['Сигнатуру посмотри в коде.', true],
    ['Точные аргументы смотрите в исходниках модуля.', true],
    ['Подробности — см. исходники.', true],
    ['Подробности: см. код.', true],
    ['Уточните пространство имён в исходном коде.', true],
    ['See the source code for details.', true],
    ['Look up the exact signature in the code.', true],
    ['Не ищите сигнатуру в коде: она ниже.', false],
    ['Посмотрите в кодировке файла. Ошибка в коде агента пишется в журнал.', false],
    ['Посмотрите код ответа сервера.', false],
    ["Don't read the source for the signatures.", false],
    ['Check the code for typos before you commit.', false],
    ['```\n// see the source code for details\n```', false],
    ['Siehe den Quellcode für Details.', false],
  ])('%s: %s', async (body, expected) => {
    expect(await hasWarning('vague-reference', { body })).toBe(expected);
  });
});
