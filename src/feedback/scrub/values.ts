import { REDACTION_MARKER } from './rule.js';

const PLACEHOLDER = /^(?:null|true|false|string|none|<[^<>]*>|\*+|\.{3}|…)$/i;
/** Words that continue the sentence: «пароль: не нужен», "token: expired". */
const PROSE =
  /^(?:нет?|в|во|из|на|от|по|для|где|как|если|или|его|он|это|только|нужен|пустой|обязателен|обязательно|not?|is|in|the|required|optional|missing|invalid|expired|empty|undefined)[.:]?$/i;
const VARIABLE = /^(?:\$\{?[A-Za-z_]+\}?$|\$?\{\{|\$\w+(?:->|\[['"$])|process\.env\.)/;
const EXPRESSION = /^(?:new$|await$|\((?:string|int)\)|\\?[A-Za-z_][\w\\.]*(?:::[A-Za-z_]|\((?:[)'"$]|$)))/;
const ALGORITHM = /^(?:sha-?\d{1,3}|md5|base64|utf-?8|bcrypt|argon2\w{0,2}|oauth ?2(?:\.0)?)\.?$/i;
const SOURCE_FILE = /^[\w./-]+\.(?:php|js|ts|json|md|sql|xml|ya?ml)\.?$/;
const NON_SECRET_PATTERNS = [PLACEHOLDER, PROSE, VARIABLE, EXPRESSION, ALGORITHM, SOURCE_FILE];

/** UF_CRM_1700000000, ufCrm12_1700000000 and b24_enabled are array keys. */
const FIELD_NAME = /^[A-Z]+(?:_[A-Z\d]+)+$|^ufCrm[\d_]+$|^[a-z]+\d{0,2}(?:[_.][a-z]+\d{0,2})+$|^[Bb]itrix24\D*$/;

/** Returns true if the `value` after a label is a literal, rather than code or prose about the secret. */
export function isLiteralValue(value: string): boolean {
  const unquoted = stripQuotes(value);
  return (
    unquoted !== '' &&
    !value.includes(REDACTION_MARKER) &&
    !NON_SECRET_PATTERNS.some((pattern) => pattern.test(unquoted))
  );
}

/** Returns true if `value` is distinguishable from prose. Used where the label does not clearly introduce a value. */
export function isPasswordLike(value: string, before: string): boolean {
  const unquoted = stripQuotes(value);
  if (unquoted.length < 4 || !isLiteralValue(value) || /^(?:bitrix|битрикс)|^\d+(?:\.\d+)+\.?$/i.test(unquoted))
    return false;
  const isLatinInRussian = /парол\S{1,2} (?:[—–-] |\S+: )?$/i.test(before) && /^[a-z]{4,}[.,;]?$/.test(value);
  return isLatinInRussian || /^["'«]/.test(value) || /\d|\w[!@#%^&*]\w/.test(unquoted);
}

export function isKeyLike(value: string): boolean {
  const unquoted = stripQuotes(value);
  if (/^[a-z]{16,}$/.test(unquoted)) return true;
  if (!isLiteralValue(value) || FIELD_NAME.test(unquoted)) return false;
  return /^[\w.+/=&-]{8,}$/.test(unquoted) && /\d/.test(unquoted) && /[a-z]/i.test(unquoted);
}

function stripQuotes(value: string): string {
  return value.slice(0, 202).replace(/^["'«`]|["'»`]?[,;)]{0,2}$/g, '');
}
