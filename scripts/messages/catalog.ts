import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse, type Token } from '@messageformat/parser';
import { listPlaceholders, type Message } from './extract.ts';

/** Returns the translations in all JSON files of `directory`, by English text. */
export function readCatalog(directory: string): Map<string, string> {
  const files = globSync('*.json', { cwd: directory }).sort();
  const entries = files.flatMap((file) => readEntries(path.join(directory, file)));
  return new Map(entries.filter(([, translation]) => translation !== ''));
}

function readEntries(file: string): [string, string][] {
  try {
    return Object.entries(JSON.parse(readFileSync(file, 'utf8')));
  } catch (error) {
    throw new Error(`${file}: ${(error as Error).message}`, { cause: error });
  }
}

/**
 * Rewrites `directory` with one file for each area, in source order. A new message gets an empty translation, and an
 * unused one is removed.
 */
export function updateCatalog(directory: string, messages: Message[]): void {
  const catalog = readCatalog(directory);
  const messagesByArea = Map.groupBy(deduplicateMessages(messages), ({ area }) => area);
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory, { recursive: true });
  for (const [area, areaMessages] of messagesByArea) {
    const entries = Object.fromEntries(areaMessages.map(({ text }) => [text, catalog.get(text) ?? '']));
    writeFileSync(path.join(directory, `${area}.json`), `${JSON.stringify(entries, null, 2)}\n`);
  }
}

/**
 * Returns a line for each message whose translation is missing, or does not match the English text's flags or
 * placeholders.
 */
export function findCatalogProblems(locale: string, catalog: Map<string, string>, messages: Message[]): string[] {
  return deduplicateMessages(messages).flatMap(({ text, location, names }) => {
    const translation = catalog.get(text);
    const problem = translation ? describeMismatch(locale, text, translation, names) : 'has no translation';
    return problem ? [`${location}: ${JSON.stringify(text)} ${problem} (${locale})`] : [];
  });
}

function deduplicateMessages(messages: Message[]): Message[] {
  const seen = new Set<string>();
  return messages.filter(({ text }) => !seen.has(text) && seen.add(text));
}

function describeMismatch(locale: string, text: string, translation: string, names?: string[]): string | undefined {
  const listFlags = (message: string): string[] =>
    [...new Set(message.match(/(?<![\w-])--[a-z]+(?:-[a-z]+)*/g))].sort();
  if (String(listFlags(text)) !== String(listFlags(translation))) return 'names other flags in its translation';
  if (!names) return undefined;
  try {
    if (String(listPlaceholders(translation)) !== String(names))
      return `needs {${names.join('}, {')}} in its translation`;
  } catch (error) {
    return `has a translation that does not parse: ${(error as Error).message}`;
  }
  // The plural categories of the locale's integers. `other` may substitute for the category of 5.
  const rules = new Intl.PluralRules(locale);
  const forms = [...new Set([1, 2, 5].map((count) => rules.select(count)))];
  const isMissingForm = (tokens: Token[]): boolean =>
    tokens.some((token) => {
      if (!('cases' in token)) return false;
      const { type, cases } = token;
      const keys = cases.map(({ key }) => key);
      const hasForm = (form: string): boolean =>
        keys.includes(form) || (form === rules.select(5) && keys.includes('other'));
      return (type === 'plural' && !forms.every(hasForm)) || cases.some((branch) => isMissingForm(branch.tokens));
    });
  return isMissingForm(parse(translation))
    ? `needs the plural forms ${forms.join(', ')} in its translation`
    : undefined;
}
