import { readPackageFile, readPackageFiles } from './releases.js';

interface Surface {
  allowed: string[];
  config: string[];
  action: string[];
}

/** For `lint --dir takes a value`, returns the command `lint` and the usage `lint --dir`. */
export function parseUsageFact(fact: string) {
  const [, command, flag = ''] = /^(.+?)(?:( -\S+)| argument \d| takes |$)/.exec(fact);
  return { command, usage: command + flag };
}

/** For `.lint.rules.* = off`, returns `lint.rules`. */
export const parseConfigKey = (fact: string) => /^\.?((?:\.?[$\w]+)*)/.exec(fact)[1];

/** For `input repeat = 3`, returns `repeat`. */
export const parseActionKey = (fact: string) => fact.split(' ')[1];

const containsName = (text: string, name: string) =>
  new RegExp(String.raw`(?<![\w-])${RegExp.escape(name)}(?![\w-])`).test(text);

/** Maps each command in docs/commands.md to its section, in which `--[no-]x` is expanded to both spellings. */
function readCommandSections() {
  const page = readPackageFile('docs/commands.md').replace(/--\[no-\]([\w-]+)/g, '--$1 --no-$1');
  const sections = page.split(/^## /m).slice(1);
  return new Map(sections.map((section) => [/^[a-z]+(?: [a-z]+)*/.exec(section)[0], section]));
}

/**
 * Returns the commands, flags, config keys and Action keys of `surface` that the package's README and docs do not show.
 * A flag is shown by its command's section, or by a line of another page that also names the command.
 */
export function listUndocumentedNames({ allowed, config, action }: Surface) {
  const sections = readCommandSections();
  const docs = [readPackageFile('README.md'), ...readPackageFiles('docs', '.md')].join('\n');
  const lines = docs.split('\n');
  const usages = allowed.map(parseUsageFact).flatMap(({ command, usage }) => {
    if (!sections.has(command)) return [command];
    if (usage === command) return [];
    const flag = usage.split(' ').at(-1);
    const texts = [sections.get(command), ...lines.filter((line) => line.includes(command))];
    return texts.some((text) => containsName(text, flag)) ? [] : [usage];
  });
  const keys = [...config.map(parseConfigKey), ...action.map(parseActionKey)];
  return [...new Set([...usages, ...keys.filter((key) => !containsName(docs, key.split('.').at(-1)))])];
}

/** Returns each NAME for which the changelog says "`NAME` is removed". A mention alone exempts nothing. */
export const readRemovedNames = () =>
  readPackageFile('CHANGELOG.md').match(/(?<=`)[^`\n]+(?=`\s+(?:is|was) (?:removed|deleted)\b)/g) ?? [];
