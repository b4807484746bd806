import { describe, expect, it } from 'vitest';
import { runCli } from '../../../../support/cli.js';
import { canRunSuite } from '../../../../support/system.js';
import { createModuleDirectory, createHandlerCode } from '../../../../support/bitrix-modules.js';

const ENGLISH_WORD_PATTERN =
  /(?<![\w/.-])(?:a|an|the|is|in|on|it|of|and|or|no|yes|needs|files?:|errors?|leftovers?|warning)(?![\w/.-])/i;

const WINDOWS_1251_LITERAL = String.raw`"\xCD\xE5\xF2"`;

describe.runIf(canRunSuite('practice'))('stand verify in Russian', () => {
  const runVerify = async (installer, ...flags) => {
    const { stdout, stderr } = await runCli(['stand', 'verify', createModuleDirectory(installer), ...flags], {
      env: { BXSHEF_LANG: 'ru' },
    });
    return stdout + stderr;
  };

  it('reports leftovers and warnings with no English sentence', async () => {
    const output = await runVerify({
      install: `foreach ([1, 2, 3, 4] as $n) RewriteFile("$root/local/acme/$n.txt", ''); touch("$root/bitrix/tools/acme_demo.php");`,
      uninstall: `unlink("$root/bitrix/tools/acme_demo.php");`,
    });
    expect(output).toMatch(/свой файл[^]*\(4 файла: [^]*есть дефекты \(0 ошибок, ядро не затронуто, 4 остатка\)/);
    expect(output).not.toMatch(ENGLISH_WORD_PATTERN);
  });

  it("reports that --module differs from the installer's id", async () => {
    expect(await runVerify({}, '--module', 'acme.dmeo')).toContain(
      'идентификатор acme.demo, а в --module указан acme.dmeo',
    );
  });

  it('reports a gap and the next step with no English sentence', async () => {
    const output = await runVerify({ install: 'CCrmDeal::GetList();' });
    expect(output).toMatch(/нужен настоящий портал, в учебном этого нет: CCrmDeal[^]*лицензионном портале/);
    expect(output).not.toMatch(ENGLISH_WORD_PATTERN);
  });

  const createHandlerFiles = (members) => ({ 'include.php': `<?php class Handlers { ${members} }` });
  it.each([
    [{ install: 'return false;' }, /install: DoInstall вернул false\./],
    [{ install: `$APPLICATION->ThrowException(${WINDOWS_1251_LITERAL}); return false;` }, /вернул false: Нет/],
    [{ install: `echo ${WINDOWS_1251_LITERAL}; return false;` }, /вернул false: Нет/],
    [{ install: `throw new Error(${WINDOWS_1251_LITERAL});` }, /Error: Нет — /],
    [{ install: 'UnRegisterModule("acme.demo"); echo "Нельзя";' }, /а модуль не зарегистрирован: Нельзя/],
    [{ install: '$APPLICATION->ThrowException("Беда {error}");' }, /продолжил работу после ошибки: Беда \{error\}/],
    [{ install: `CAgent::AddAgent('strval("(");', 'acme.demo');` }, /agents: strval\("\("\); вернул «\(»/],
    [{ install: 'CJSCore::Init([], true);' }, /нет: второй аргумент CJSCore::Init \(local\/.*:\d+\)/],
    [{ install: 'CModule::IncludeModule("sale");' }, /нет: модуль sale \(/],
    [
      { ...createHandlerCode('OnEndBufferContent'), files: createHandlerFiles('function run() {}') },
      /Handlers::run нельзя вызвать \(.*include\.php:1\): метод не статический/,
    ],
    [
      {
        ...createHandlerCode('OnEpilog'),
        files: createHandlerFiles('static function run() { throw new Error("Беда"); }'),
      },
      /pages: публичная страница падает: Error: Беда — .*include\.php:1/,
    ],
    [
      { ...createHandlerCode('OnBeforeProlog'), files: createHandlerFiles('static function run() { die("Стоп"); }') },
      /приходит без своего содержимого: Стоп \(там работают обработчики: .*\.php:\d+\)/,
    ],
  ])("reports the findings of the portal's PHP with no English sentence: %#", async (installer, reason) => {
    const output = await runVerify(installer);
    expect(output).toMatch(reason);
    expect(output.replace(/Error:|\{error\}/g, '')).not.toMatch(ENGLISH_WORD_PATTERN);
  });

  it("keeps bx.php's prefixes and its JSON message, and translates what is printed", async () => {
    const runBx = (...args) => runCli(['stand', 'bx', ...args], { env: { BXSHEF_LANG: 'ru' } });
    expect((await runBx('pages')).stdout).toMatch(/^page публичная страница открывается\n/);
    const { stdout, stderr } = await runBx('install', 'acme.none', '--json');
    expect(JSON.parse(stdout).message).toBe('acme.none is in neither local/modules nor bitrix/modules.');
    expect(stderr).toContain('Модуля acme.none нет ни в local/modules');
  });

  it('passes the selftest', async () => {
    expect(await runCli(['stand', 'selftest'], { env: { BXSHEF_LANG: 'ru' } })).toMatchObject({ status: 0 });
  });
});
