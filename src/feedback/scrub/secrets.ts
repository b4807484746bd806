import type { ScrubRule } from './rule.js';
import { isKeyLike, isLiteralValue, isPasswordLike } from './values.js';

const PASSWORD_LABEL = String.raw`pass(?:word|wd|phrase)|(?<![a-z])(?:pwd|pass(?=["']?\s?=|: ?\S{0,40}\d))|(?<=_)pass|парол(?:ь|я|ем|ю|и)`;
const TOKEN_LABEL = String.raw`(?<!unexpected )token|secret|(?:api|access|private|secret|license|licence|auth|app)[ _-]?key|sessid|(?:токен|секрет)(?:а|ом|у)?|api[ -]ключ|ключ (?:api|доступа)|(?:секретный|лицензионный) ключ`;
/** These labels also precede harmless values, such as the key of an option. */
const KEY_LABEL = String.raw`(?<![a-z])(?:key|auth)|(?<!\p{L})ключ(?:а|ом|у)?|webhook|вебхука?`;

/** "пароль от базы: …", "token for staging = …". */
const QUALIFIER = String.raw`(?: (?:от|для|к|из|for|of|to)(?: [\p{L}\d._-]{1,30}){1,2}| (?:администратора|админа|пользователя|базы|бд|доступа|бота|приложения))?`;
/** "пароль от базы … и войди": `QUALIFIER` would consume the secret as its second word. */
const ONE_WORD_QUALIFIER = String.raw` (?:от|для|к|из|for|of|to) [\p{L}\d._-]{1,30}`;
const ASSIGNMENT = String.raw`(?:["'\x60*\]]{0,3}[ \t]{0,20}(?:=>|:=|=(?!=)|:(?!:))(?:\*\*(?= ))?|(?<=(?:define|setenv)\( ?["']\w{1,60})["'],)\s{0,20}`;
const PROSE_SEPARATOR = String.raw`(?: (?:is|was|это|был|[—–-]))?[ \t]{1,4}`;
/** "пароль для входа в админку: …". Any words may occur here, so the value must look like a secret by itself. */
const WORDS_SEPARATOR = String.raw`(?: (?!не |not )\(?\p{L}[\p{L}\d._@-]{0,29}(?<!\.)\)?){1,5}(?:${ASSIGNMENT}| [—–] )`;
/** "логин и пароль admin / …". */
const LOGIN_SEPARATOR = String.raw`:? [\w.@-]{1,60} / `;
const VALUE = String.raw`(?<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|«[^»\n]{1,200}»|\x60[^\x60\n]{1,200}\x60|\S+)`;

function buildLabelPattern(label: string, separator: string, qualifier: string = QUALIFIER): RegExp {
  return new RegExp(`(?:${label})${qualifier}${separator}${VALUE}`, 'dgiu');
}

/** Rules for credentials. The client refuses to send a ticket that matches one. */
export const SECRET_RULES: ScrubRule[] = [
  {
    name: 'a private key',
    pattern: /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[^]*?(?:-----END [A-Z0-9 ]{1,50}-----|$)/dg,
  },
  { name: 'a Bitrix24 webhook', pattern: /\brest\/\d{1,10}\/(?![a-z]+\.[a-z])(?<value>[a-z0-9]{8,})/dgi },
  { name: 'a password in a URL', pattern: /:\/\/[^\s/:@]{0,100}:(?<value>[^\s/]{1,200})@/dg },
  { name: 'a password', pattern: buildLabelPattern(PASSWORD_LABEL, ASSIGNMENT), accepts: isLiteralValue },
  {
    name: 'a password',
    pattern: buildLabelPattern(PASSWORD_LABEL, PROSE_SEPARATOR),
    accepts: (value, { before }) => (/--\w+ $/.test(before) ? isLiteralValue(value) : isPasswordLike(value, before)),
  },
  {
    name: 'a password',
    pattern: buildLabelPattern(PASSWORD_LABEL, `(?:${WORDS_SEPARATOR}|${LOGIN_SEPARATOR})`),
    accepts: (value, { before }) => isPasswordLike(value, before),
  },
  {
    name: 'a password',
    pattern: buildLabelPattern(PASSWORD_LABEL, PROSE_SEPARATOR, ONE_WORD_QUALIFIER),
    accepts: isKeyLike,
  },
  {
    name: 'a password',
    pattern: /(?<=\s)(?:-u|--user) ["']?[\w.@-]{1,60}:(?<value>[^\s"']+)/dg,
    accepts: isLiteralValue,
  },
  {
    name: 'a password',
    pattern: /\b(?:mysql|mariadb)\w{0,5} [^\n]{0,80}?(?<= )-p(?<value>\S+)/dg,
    accepts: isLiteralValue,
  },
  {
    name: 'a token',
    pattern: buildLabelPattern(TOKEN_LABEL, ASSIGNMENT),
    accepts: (value) => isLiteralValue(value) && !/^[а-яё]+[.,;]?$/i.test(value),
  },
  {
    name: 'a key',
    pattern: buildLabelPattern(`${TOKEN_LABEL}|${KEY_LABEL}`, `(?:${ASSIGNMENT}|${PROSE_SEPARATOR})`),
    accepts: isKeyLike,
  },
  { name: 'a key', pattern: buildLabelPattern(`${TOKEN_LABEL}|${KEY_LABEL}`, WORDS_SEPARATOR), accepts: isKeyLike },
  {
    name: 'a key',
    pattern: buildLabelPattern(`${TOKEN_LABEL}|${KEY_LABEL}`, PROSE_SEPARATOR, ONE_WORD_QUALIFIER),
    accepts: isKeyLike,
  },
  {
    name: 'a token',
    pattern: /\b(?:Bearer|Basic|OAuth) (?<value>[\w.~+/=-]{3,})/dgi,
    accepts: (value, { before }) => /authorization["']?: ?["']?\w+ $/i.test(before) || isKeyLike(value),
  },
  { name: 'a cookie', pattern: /\bCookie: (?<value>[\w-]{1,60}=[^\s;]*(?:; ?[\w-]{1,60}=[^\s;]*)*)/dgi },
  {
    name: 'a key',
    pattern:
      /(?<![\w-])(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|vibe_(?:api|app|live)_|AIza|y0_)[\w-]{12,}/dg,
    accepts: (value) => /[\dA-Z]/.test(value) || /[a-z]{20}/.test(value),
  },
  { name: 'a key', pattern: /\b(?:A[KS]IA[A-Z0-9]{16}|(?:npm|hf)_[A-Za-z0-9]{30,}|\d{8,10}:[\w-]{35,})/dg },
  { name: 'a token', pattern: /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*/dg },
];
