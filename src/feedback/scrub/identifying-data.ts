import { isIPv6 } from 'node:net';
import type { ScrubRule } from './rule.js';

const VERSION_CONTEXT =
  /(?:version|верси[яиюей]{1,2}(?: модуля| навыка| php)?|модул[ья]|\bmain)["']? ?(?:=>|[:=])? ?["']?$/i;

/** A prefix that makes the following path relative: `<id>/lib`, `#SITE_DIR#/lib`, `__DIR__ . '/lib'`. */
const PATH_PREFIX_CONTEXT = /(?:<[\p{L}\d_. -]+>|#\w+#|%\w+%|…|"\$\w+"|(?:__DIR__|DOCUMENT_ROOT)[^.]{0,6}\. ?["'])$/u;
const SYSTEM_DIRECTORY_PATTERN = /^(?:~|\/(?:home|Users|root|var|opt|srv|etc|usr|mnt|tmp)\/)/;

/** `\\Acme\Lib\Agent` starts like a UNC path. */
const CLASS_NAME_PATTERN = /^\\(?:\\[A-Z][a-z]\w*)(?:\\[A-Z]\w*)+(?:::|[(),.;:]*$)/;

/** Rules for text that identifies the machine or project that a ticket came from. */
export const IDENTIFYING_DATA_RULES: ScrubRule[] = [
  // php://input is a stream, not a location. PHP's JSON escapes slashes.
  { name: 'a URL', pattern: /(?<![a-z])(?!php:)[a-z][a-z\d+]{1,15}:(?:\/\/|\\\/\\\/)[^\s<>"'`«»]+/dgi },
  {
    name: 'an e-mail address',
    pattern: /(?<![\p{L}\d._%+-])[\p{L}\d._%+-]+@(?:[\p{L}\d-]{1,63}\.){1,8}\p{L}[\p{L}\d-]{1,23}/dgu,
    accepts: (value) => !/@(?:\dx|v?\d+\.\d+)\./.test(value),
  },
  {
    name: 'an IP address',
    pattern: /(?<![a-z\d]|\d\.)\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)(?::\d{1,5})?/dgi,
    accepts: (value, { before }) =>
      value.split(/[.:]/, 4).every((part) => Number(part) < 256) && !VERSION_CONTEXT.test(before),
  },
  {
    // `DB::add` is a valid IPv6 address too, so only the prefixes of real addresses are matched.
    name: 'an IP address',
    pattern: /(?<![\w\\])(?:[\df][\da-f]{3}:|::(?=[\df]))[\da-f:]{0,38}[\da-f](?:\.\d{1,3}){0,3}(?![\w(])/dgi,
    accepts: (value) => isIPv6(value) && /\d/.test(value),
  },
  {
    name: 'an absolute path',
    pattern: /(?<![\p{L}\d_./\\)\]}*~$-])(?:~|\/[\p{L}\d_.@+-]+)(?:\/[\p{L}\d_.@+%~-]+)+\/?/dgu,
    accepts: (value, { before }) => SYSTEM_DIRECTORY_PATTERN.test(value) || !PATH_PREFIX_CONTEXT.test(before),
  },
  { name: 'an absolute path', pattern: /(?<![\p{L}\d_.-])(?:\\\/[\p{L}\d_.@+-]+){2,}/dgu },
  {
    // A directory name may contain a space: `Program Files (x86)`, `Иван Петров`.
    name: 'an absolute path',
    pattern:
      /(?:(?<![\p{L}\d_])[A-Za-z]:(?:\\|\/(?!\/))|(?<![\w\\])\\\\[\w.-]{1,63}\\(?!\\))(?:[^\s<>"'`«»|]|(?<![.,;]) (?=(?:\p{Lu}[\p{L}\d]{0,30}(?: \(x86\))?|\(x86\))\\))+/dgu,
    accepts: (value) => !CLASS_NAME_PATTERN.test(value),
  },
  { name: 'a phone number', pattern: /(?<![\w+])\+[1-9](?:[\p{Zs}()\p{Pd}.]{0,3}\d){9,14}(?!\d)/dgu },
  {
    name: 'a phone number',
    pattern:
      /(?<![\w.-])(?:[78][\p{Zs}\p{Pd}]?\(?[3489]\d\d\)?|\(\d{3}\)|9\d\d(?=[ -]\d{3}[ -]))[\p{Zs}\p{Pd}]?\d{3}(?:[\p{Zs}\p{Pd}]?\d\d){2}(?!\w)/dgu,
  },
  { name: 'a phone number', pattern: /(?<![\w.-])(?:\d{3}-\d{3}-\d{4}|8 ?\(\d{4}\) ?\d\d-\d\d-\d\d)(?![\w-])/dg },
  {
    name: 'a phone number',
    pattern: /(?<!\p{L})(?:тел(?:ефон\p{L}{0,2})?|phone)[.:]{0,2} ?(?<value>\d(?:[ -]?\d){6,11})(?!\w)/dgiu,
  },
];
