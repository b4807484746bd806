import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scrubText, scrubTicket, detectSecretKind } from '../../../src/feedback/scrub/scrub.js';

const PROPERTY_OPTIONS = { seed: 8787, numRuns: 1000 };

/** The private part is between ⟦ and ⟧. All values are fictitious. */
const SECRETS = String.raw`
пароль: ⟦qwerty⟧
Пароль от админки: ⟦солнышко⟧
**Пароль:** ⟦qwerty⟧
с паролем ⟦Zima2026!⟧ не пускает
пароль — ⟦«два слова»⟧
логин admin, пароль ⟦qwerty⟧
pass: ⟦abc123⟧
пароль - ⟦qwerty⟧
пароль root: ⟦toor⟧
пароль для входа в админку: ⟦Qw123456⟧
пароль администратора портала — ⟦Qw123456⟧
Пароль (тестовый): ⟦Qw123456⟧
password for the admin user: ⟦Qw123456⟧
логин и пароль Admin / ⟦Qwerty1⟧
токен авторизации: ⟦abc123def456⟧
ключ шифрования: ⟦abc123def456⟧
пароль от базы ⟦Zx9kLm42q⟧ и выгрузи заказы
use the token for staging ⟦a1b2c3d4e5⟧ and deploy
пароль=⟦Pa(ss1⟧
ключ: ⟦abcdefghijklmnop⟧
ключ API ⟦xy_abcdefgh12345⟧
the secret token ⟦a1b2c3d4e5⟧
the password is ⟦hunter22⟧
DB_PASSWORD=⟦s3cret⟧
$DBPassword = ⟦"a b c"⟧;
'password' => ⟦'root'⟧,
{"client_secret": ⟦"abcdef"⟧}
define('DB_PASSWORD', ⟦'root'⟧);
mysql -u root -p⟦toor⟧ shop
run --password ⟦letmein⟧
curl -u admin:⟦letmein⟧
токен: ⟦abcdefgh⟧
ключ ⟦a1b2c3d4e5⟧
API-ключ: ⟦abcdefgh⟧
X-Api-Key: ⟦abcdefgh⟧
Authorization: Bearer ⟦abc.def⟧
Cookie: ⟦BITRIX_SM_LOGIN=admin; a=b⟧
⟦${'ghp_' + 'a1B2'.repeat(9)}⟧
⟦${'sk-' + 'ant-api03-' + 'xY9_'.repeat(8)}⟧
⟦${'AKIA' + 'A2'.repeat(8)}⟧
⟦eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln⟧
⟦https://client.bitrix24.ru/rest/1/k3j4h5g6f7d8s9a0/crm.deal.add.json⟧
rest/17/⟦k3j4h5g6f7d8s9a0⟧/profile
⟦mysql://root:toor@db/shop⟧`;

const ADDRESSES = String.raw`
(см. ⟦https://example.com/a?b=c⟧).
⟦http://localhost:8080/x⟧
⟦client.bitrix24.ru⟧
⟦shop.example.com/personal/?id=5⟧, там
⟦пример.рф⟧
⟦b24-client.team⟧
на сайте ⟦romashka.shop⟧
⟦crm.office.local⟧
⟦ivan.petrov+x@example.org⟧.
⟦иван@пример.рф⟧
⟦192.168.1.10:3306⟧
⟦2001:db8::8a2e:370:7334⟧
⟦fe80::1⟧
в ⟦/home/bitrix/www/local/init.php⟧:12
⟦/home/иван/проект⟧
"⟦\/home\/bitrix\/www⟧"
⟦S12-NA-ABCD1234EFGH5678⟧
⟦q8Zr2LxT0vNc7K/pW4yHb-9sDf_x==⟧
⟦~/work/client⟧
⟦C:\Users\Иван Петров\site\a.php⟧ и \Acme\Lib
⟦D:/www/site⟧
⟦\\files\share\a.txt⟧
⟦+7 (999) 123-45-67⟧
⟦+79991234567⟧
тел. ⟦8 999 123 45 67⟧
⟦8(495)123-45-67⟧
⟦89991234567⟧
тел. ⟦9991234567⟧
<b>⟦/home/ivan/a.php⟧</b>
портал ⟦catalog.romashka.shop⟧
⟦+375 29 123-45-67⟧
⟦(415) 555-0132⟧
⟦0123456789abcdef0123456789abcdef⟧
⟦q8Zr2LxT0vNc7KpW4yHb9sDf⟧`;

const HARMLESS = String.raw`
\Acme\Lib\Agent::run()
\\Acme\\Lib\\Agent
Acme\Lib\Token::get()
Password::hash($password)
DB::add
B24::add
lang/ru/install.php
local/modules/acme.demo/lib/agent.php
./install/index.php
lib/V2/B24/UF/Db/v1/CrmDealHandler.php
lang\/ru\/install.php
../include.php
bitrix/modules/acme.shop/include.php
acme.demo
acme.shop
shef.options
модуль acme.io
crm.deal.add
app.info
README.md
README.ru.md
.settings.php
.env.local
bitrix:news.list
install.sh
php://input
Bitrix24RestApiV2ClientFactory
OnBeforeCrmDealUpdateHandler
Version20260101120000
UF_CRM_1700000000
ключ UF_CRM_1700000000
ключ: interval
24.100.0
версия 1.2.3.4
bxshef@2.0.0
2026-03-01 12:30:45
1767225600
да/нет/может
пароль не подошёл
пароль от сервера db01 не подошёл
токен: истёк
the password field
token = $this->token
'password' => $password,
Пароль: не нужен
где хранить пароль: в настройках
пароль хранится в файле: install/step1.php
хеш пароля sha256
токен OAuth2.0 истёк
access_token: missing
Unexpected token: T_STRING
$token = new Token();
$token = (string)$raw;
ключ ufCrm12_1700000000
ключ кеша: acme_cache_v2
rest/1/placement.bind
\\Acme\Lib\Agent::run()
local/modules/<id>/install/index.php
#SITE_DIR#/include/a.php
__DIR__ . '/lib/a.php'
$_SERVER['DOCUMENT_ROOT'].'/bitrix/header.php'
'VERSION' => '1.2.3.4'
версия модуля 1.0.0.1
bitrix:sale.personal.group
sale.location.info
this.app.store
phpunit.xml.local
</div>`;

const splitLines = (text: string) => text.trim().split('\n');
const stripBrackets = (line: string) => line.replace(/[⟦⟧]/g, '');
const redactBrackets = (line: string) => line.replace(/⟦.*⟧/, '[redacted]');
const PRIVATE_LINES = [...splitLines(SECRETS), ...splitLines(ADDRESSES)];

test.each(PRIVATE_LINES)('replaces %s', (line) => {
  expect(scrubText(stripBrackets(line))).toEqual({ text: redactBrackets(line), redacted: 1 });
  expect(detectSecretKind(stripBrackets(line)) !== undefined).toBe(splitLines(SECRETS).includes(line));
});

test.each(splitLines(HARMLESS))('keeps %s', (text) => {
  expect(scrubText(text)).toEqual({ text, redacted: 0 });
});

test('replaces a private key, complete or truncated', () => {
  const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`);
  expect(scrubText(`до\n${begin}\nAAAA\n${end}\nпосле`).text).toBe('до\n[redacted]\nпосле');
  expect(scrubText(`до\n${begin}\nAAAA`).text).toBe('до\n[redacted]');
});

test('redacts exactly the private parts of any combination, and is idempotent', async () => {
  const part = fc.tuple(
    fc.constantFrom(...PRIVATE_LINES, ...splitLines(HARMLESS)),
    fc.constantFrom(' и ', '\n', ' then ', '\r\n- '),
  );
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 8 }), (parts) => {
      const joinParts = (transform: (line: string) => string) =>
        parts.map(([line, separator]) => transform(line) + separator).join('');
      const redacted = parts.filter(([line]) => PRIVATE_LINES.includes(line)).length;
      expect(scrubText(joinParts(stripBrackets))).toEqual({ text: joinParts(redactBrackets), redacted });
      expect(scrubText(joinParts(redactBrackets)).redacted).toBe(0);
    }),
    PROPERTY_OPTIONS,
  );
});

test('redacts all generated passwords, webhooks, addresses and phone numbers', async () => {
  const generateMatching = (pattern: RegExp) => fc.stringMatching(pattern);
  const withLabel = (label: string, value: fc.Arbitrary<string>) => value.map((secret) => [label, secret] as const);
  const cases = fc.oneof(
    withLabel('пароль: ', generateMatching(/^[a-zA-Z0-9а-я!@#$%^&*_-]{5,20}[0-9]$/)),
    withLabel('token=', generateMatching(/^[a-zA-Z0-9_-]{8,40}$/)),
    withLabel('https://a.bitrix24.ru/rest/1/', generateMatching(/^[a-z0-9]{16}$/)),
    withLabel('', generateMatching(/^\+7[ -]?\(?9[0-9]{2}\)?[ -]?[0-9]{3}[ -]?[0-9]{2}[ -]?[0-9]{2}$/)),
    withLabel('', fc.ipV4()),
    withLabel(
      '',
      fc.emailAddress().filter((address) => /^[\w.+-]+@/.test(address)),
    ),
    withLabel('', fc.webUrl()),
  );
  await fc.assert(
    fc.property(cases, ([label, secret]) => {
      expect(scrubText(`Вот ${label}${secret} там`).text).not.toContain(secret);
    }),
    PROPERTY_OPTIONS,
  );
});

test('splits no character, and counts each marker, in any text', async () => {
  const unit = fc.constantFrom(...'a1Я😀./\\:@+- "\n', 'ru', '://', 'пароль', 'key=', '::');
  await fc.assert(
    fc.property(fc.string({ unit, maxLength: 60, size: 'max' }), (input) => {
      const { text, redacted } = scrubText(input);
      expect(text.split('[redacted]')).toHaveLength(redacted + 1);
      expect(Buffer.from(text).toString()).toBe(text);
    }),
    PROPERTY_OPTIONS,
  );
});

test('scrubs every text of a ticket', () => {
  const text = 'a@example.com';
  const context = { skill: 'acme.demo', helped: [text], agent: text, version: text, main: `${'я '.repeat(97)}${text}` };
  const scrubbed = scrubTicket({ category: 'BUG', title: text, body: text, context });
  expect(JSON.stringify(scrubbed)).not.toContain('@');
  expect([scrubbed.redacted, scrubbed.context.skill, scrubbed.context.main?.length]).toEqual([6, 'acme.demo', 200]);
});
