import { expect, onTestFinished, test } from 'vitest';
import { updateProcessContext } from '../../src/core/call-context.js';
import { t } from '../../src/core/messages.js';
import { resolveCallContext } from '../../src/core/resolve-call-context.js';
import { readCodeLoadedByCli, runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';

test.each([
  [{}, undefined, 'en'],
  [{ LANG: 'ru_RU.UTF-8' }, undefined, 'ru'],
  [{ LANG: 'ru_RU.UTF-8', LC_ALL: 'C' }, undefined, 'en'],
  [{ LANG: 'de_DE.UTF-8' }, undefined, 'en'],
  [{ LANG: 'ru_RU.UTF-8' }, '{"lang": "en"}', 'en'],
  [{}, '\ufeff{"lang": "ru"}', 'ru'],
  [{ LANG: 'ru_RU' }, '{broken', 'ru'],
  [{ BXSHEF_LANG: 'RU' }, '{"lang": "en"}', 'ru'],
])('environment %j with config %j selects locale %s', (env, config, locale) => {
  expect(resolveCallContext(createTestDirectory(config ? { '.bxshef.json': config } : {}), env).locale).toBe(locale);
});

test('an unknown BXSHEF_LANG is rejected', async () => {
  expect(await runCli(['lint'], { env: { BXSHEF_LANG: 'de' } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('en, ru'),
  });
});

test('Russian counts use the correct plural form and no digit separator', () => {
  updateProcessContext({ locale: 'ru' });
  onTestFinished(() => updateProcessContext({ locale: 'en' }));
  const formatSizeMessage = (bytes: number) =>
    t('it has {bytes, plural, one {# byte} other {# bytes}}, over the limit of {limit} MB', { bytes, limit: 2 });
  expect([1, 3, 11, 22, 100_001].map((bytes) => /\d+ байта?/.exec(formatSizeMessage(bytes))?.[0])).toEqual([
    '1 байт',
    '3 байта',
    '11 байт',
    '22 байта',
    '100001 байт',
  ]);
});

test('only the chosen language is loaded', async () => {
  const isRussianLoaded = async (BXSHEF_LANG: string) =>
    (await readCodeLoadedByCli(['lint', '--formt'], { env: { BXSHEF_LANG } })).includes(
      '\\u041D\\u0435\\u0442 \\u0442\\u0430\\u043A\\u043E\\u0433\\u043E',
    );
  expect([await isRussianLoaded('en'), await isRussianLoaded('ru')]).toEqual([false, true]);
});

test.each([[[]], [['stand']], [['stand', 'run']], [['climb', 'init']]])(
  'the help of %j is in Russian',
  async (args) => {
    const { stdout } = await runCli([...args, '--help'], { env: { BXSHEF_LANG: 'ru' } });
    expect(stdout).toContain('ВЫЗОВ');
    expect(stdout.replace(/^ +\$ .*(\n {4}.*)*/gm, '')).not.toMatch(/^[A-Z ]{5,}$|default|\b(the|of|for)\b/m);
  },
);
