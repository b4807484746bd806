import { readdirSync } from 'node:fs';
import path from 'node:path';
import { parseJsonTree, findJsonProperty, type JsonNode } from '../core/json.js';
import { t } from '../core/messages.js';
import { formatDidYouMean } from '../core/spelling.js';
import { readTextFileLossy, UnreadableFileError } from '../core/text-file.js';
import { tryReadDirectory } from './directory-entries.js';
import { isUndecodable } from './invalid-bytes.js';
import type { Phrase, PhraseFile, Problem, Skill } from './types.js';

export const EVALS_DIRECTORY = 'evals';
export const SELECTION_FILE = 'selection.json';
/** A shorter phrase is evaluated like any other, but is seldom a complete task. */
const MIN_TYPICAL_PHRASE_LENGTH = 10;

/** Normalizes `input` for comparison: two inputs with the same key are the same phrase. */
export function toPhraseKey(input: string): string {
  return input.normalize('NFC').trim().toLowerCase();
}

export function isShortPhrase(input: string): boolean {
  return [...input.trim()].length < MIN_TYPICAL_PHRASE_LENGTH;
}

/** Whether some of the skill's phrases could not be read, in which case no phrase can be reported as missing. */
export function hasUnreadPhrases({ phraseFiles }: Pick<Skill, 'phraseFiles'>): boolean {
  return phraseFiles.some(({ file, problems }) => problems.length > 0 || isUndecodable(file));
}

/** Reads `selection.json`, and the other JSON files in `evals/` that are in skill-creator's trigger format. */
export function readPhraseFiles(skillDirectory: string, skillName: string): PhraseFile[] {
  const evalsDirectory = path.join(skillDirectory, EVALS_DIRECTORY);
  let names: string[];
  try {
    names = readdirSync(evalsDirectory).filter((name) => /\.json$/i.test(name));
  } catch {
    // Reading the file then reports why the directory cannot be listed.
    names = [SELECTION_FILE];
  }
  return names.sort().flatMap((name) => {
    const phraseFile = readPhraseFile(path.join(evalsDirectory, name), skillName);
    // An unreadable file may contain phrases.
    const isUnreadable = !phraseFile.file && name !== 'evals.json';
    return name.toLowerCase() === SELECTION_FILE || phraseFile.format === 'skill-creator' || isUnreadable
      ? [phraseFile]
      : [];
  });
}

/**
 * Returns the files in `evals/` that have phrases in the format of `selection.json`, under a name that eval does not
 * read.
 */
export function findIgnoredPhraseFiles({ dir, name, entries, phraseFiles }: Skill): string[] {
  if (!entries.some((entry) => entry.name === EVALS_DIRECTORY)) return [];
  return (tryReadDirectory(path.join(dir, EVALS_DIRECTORY)) ?? [])
    .map((entry) => path.join(dir, EVALS_DIRECTORY, entry.name))
    .filter((file) => /\.json$/i.test(file) && !phraseFiles.some((phraseFile) => phraseFile.path === file))
    .filter((file) => readPhraseFile(file, name).phrases.length > 0);
}

function readPhraseFile(file: string, skillName: string): PhraseFile {
  const result: PhraseFile = { path: file, format: 'selection', phrases: [], unconfirmed: [], problems: [] };
  try {
    result.file = readTextFileLossy(file);
  } catch (error) {
    if (!(error instanceof UnreadableFileError)) throw error;
    result.problems.push({
      message: t('The file cannot be read: {reason}. {nextStep}', { reason: error.reason, nextStep: error.nextStep }),
      offset: 0,
    });
    return result;
  }
  // UTF-16 without a byte order mark has a NUL beside each ASCII character.
  const text = result.file.text.replaceAll('\0', '');
  if (/^\s*\[/.test(text) && /"should_trigger"\s*:/.test(text)) result.format = 'skill-creator';
  // Lint and eval report the encoding, which is the cause of any syntax error.
  if (isUndecodable(result.file)) return result;
  const parsed = parseJsonTree(result.file.text);
  if (parsed.error) {
    result.problems.push({
      message: t('This is not valid JSON: {reason}.', { reason: parsed.error.message }),
      offset: parsed.error.offset,
    });
  } else if (parsed.root.type !== 'array') {
    result.problems.push(createProblem(parsed.root, t('Write a list: [{"input": "…", "expected": "…"}].')));
  } else {
    for (const [index, entry] of (parsed.root.children ?? []).entries()) {
      const isTrigger = findJsonProperty(entry, 'query') && !findJsonProperty(entry, 'input');
      const phraseOrProblem = isTrigger ? readTriggerEntry(entry, skillName) : readSelectionEntry(entry);
      const confirmed = findJsonProperty(entry, 'confirmed');
      if ('message' in phraseOrProblem) result.problems.push(phraseOrProblem);
      else if (confirmed && confirmed.type !== 'boolean') {
        result.problems.push(createProblem(confirmed, t('"confirmed" must be true or false.')));
      } else if (confirmed?.value === false) {
        result.unconfirmed.push({
          ...phraseOrProblem,
          index,
          source: getStringValue(findJsonProperty(entry, 'source')),
        });
      } else result.phrases.push(phraseOrProblem);
    }
  }
  return result;
}

function readSelectionEntry(entry: JsonNode): Phrase | Problem {
  if (entry.type !== 'object') return createProblem(entry, t('Write each entry as {"input": "…", "expected": "…"}.'));
  const input = findJsonProperty(entry, 'input');
  const expected = findJsonProperty(entry, 'expected');
  if (!input) return createMissingKeyProblem(entry, 'input');
  if (!expected) return createMissingKeyProblem(entry, 'expected');
  const text = getStringValue(input);
  if (!text?.trim()) return createProblem(input, t('"input" must be a phrase.'));
  const answers = expected.type === 'array' ? (expected.children ?? []) : [expected];
  const names = answers.map((answer) => getStringValue(answer)?.trim() ?? '');
  if (names.length === 0 || names.includes('')) {
    return createProblem(expected, t('"expected" must be a skill\'s name, "<none>", or a list of them.'));
  }
  return {
    input: text,
    expected: names,
    notes: getStringValue(findJsonProperty(entry, 'notes')),
    inputOffset: input.offset,
    expectedOffsets: answers.map((answer) => answer.offset),
  };
}

function readTriggerEntry(entry: JsonNode, skillName: string): Phrase | Problem {
  const query = findJsonProperty(entry, 'query')!;
  const trigger = findJsonProperty(entry, 'should_trigger');
  const input = getStringValue(query);
  if (!input?.trim()) return createProblem(query, t('"query" must be a phrase.'));
  if (trigger?.type !== 'boolean') return createProblem(trigger ?? entry, t('"should_trigger" must be true or false.'));
  const commonFields = { input, notes: getStringValue(findJsonProperty(entry, 'notes')), inputOffset: query.offset };
  return trigger.value
    ? { ...commonFields, expected: [skillName], expectedOffsets: [trigger.offset] }
    : { ...commonFields, expected: [], expectedOffsets: [], rejected: skillName };
}

function createMissingKeyProblem(entry: JsonNode, key: string): Problem {
  const keys = (entry.children ?? []).map((property) => String(property.children?.[0]?.value));
  const misspelt = keys.find((actualKey) => formatDidYouMean(actualKey, [key]));
  return createProblem(
    entry,
    misspelt ? t('Rename "{misspelt}" to "{key}".', { misspelt, key }) : t('This entry needs "{key}".', { key }),
  );
}

function getStringValue(node: JsonNode | undefined): string | undefined {
  return node?.type === 'string' ? (node.value as string) : undefined;
}

function createProblem(node: JsonNode, message: string): Problem {
  return { message, offset: node.offset };
}
