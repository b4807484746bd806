import { t } from '../core/messages.js';

type UsageErrorTranslation = [pattern: RegExp, translate: (...parts: string[]) => string];

/** oclif's parser errors are in English only, so each is matched and replaced by a translatable message. */
const TRANSLATIONS: UsageErrorTranslation[] = [
  [/^Nonexistent flags?: (.*)/s, (flags) => t('Nonexistent flag: {flags}.', { flags })],
  [/^Unexpected arguments?: (.*)/s, (args) => t('Unexpected argument: {args}.', { args })],
  [/^Missing \d+ required args?:\n(\S+)/, (name) => t('Missing required argument {name}.', { name })],
  [/Missing required flag ([\w-]+)/, (flag) => t('Missing required flag --{flag}.', { flag })],
  [
    /^Expected (.*) to be one of: (.*)/s,
    (value, options) => t('Expected {value} to be one of: {options}.', { value, options }),
  ],
  [
    /^Flag (\S+) expects one of these values: (.*)/,
    (flag, options) => t('Flag {flag} expects one of these values: {options}.', { flag, options }),
  ],
  [/^Flag (\S+) expects a value/, (flag) => t('Flag {flag} expects a value.', { flag })],
  [/^Flag (\S+) can only be specified once/, (flag) => t('Flag {flag} can only be specified once.', { flag })],
  [
    /(--[\w-]+).* cannot also be provided when using (--[\w-]+)/,
    (flag, other) => t('{flag} cannot also be provided when using {other}.', { flag, other }),
  ],
  [
    /must be provided when using (--[\w-]+): (--[\w, -]+)/,
    (flag, needed) => t('{flag} needs {needed}.', { flag, needed }),
  ],
  [
    /^(\S+): Expected an integer but received: (.*)/s,
    (flag, value) => t('{flag}: Expected an integer but received: {value}.', { flag, value }),
  ],
  [
    /^(\S+): Expected an integer greater than or equal to (\S+) but received: (.*)/,
    (flag, min, value) =>
      t('{flag}: Expected an integer greater than or equal to {min} but received: {value}.', { flag, min, value }),
  ],
  [
    /^(\S+): Expected an integer less than or equal to (\S+) but received: (.*)/,
    (flag, max, value) =>
      t('{flag}: Expected an integer less than or equal to {max} but received: {value}.', { flag, max, value }),
  ],
];

export function formatUsageError(error: Error): string {
  const message = error.message.replace(/\s*See more help with --help/g, '').replace(/^Parsing (--\S+)\s+/, '$1: ');
  for (const [pattern, translate] of TRANSLATIONS) {
    const parts = pattern.exec(message)?.slice(1);
    if (parts) return translate(...parts);
  }
  return message;
}
