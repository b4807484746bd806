import { createHash } from 'node:crypto';
import { appendFileSync, existsSync } from 'node:fs';
import { toArrayOrEmpty, toRecordOrEmpty, toOptionalString } from '../../core/records.js';
import { tryParseStoredText } from '../../core/stored.js';
import { readTextFileLossy } from '../../core/text-file.js';
import type { SelectorAnswer, Selector } from '../types.js';

const VERSION = 1;
/** About half a million answers. */
const MAX_ANSWER_FILE_BYTES = 64 * 1024 * 1024;

/** Stores the answers of one selector for one set of candidates. Errors are never stored. */
export interface AnswerStore {
  get(key: string): SelectorAnswer | undefined;
  put(key: string, answer: SelectorAnswer): void;
}

/**
 * The selector and skills that produced a file's answers. Lets the answers be replayed where that selector cannot be
 * configured.
 */
export interface Origin extends Pick<Selector, 'provider' | 'model' | 'readsFiles' | 'conditions'> {
  /** Maps each skill's name to a digest of the text that the selector received. */
  skills: Record<string, string>;
  /** The model name as requested. An agent accepts an alias and reports the resolved name as `model`. */
  askedModel?: string | null;
  tuning?: Tuning;
}

/** The settings, besides the model, that can change an answer. */
export interface Tuning {
  reasoningEffort?: string;
  /** For an agent only. */
  turns?: number;
}

/** Returns the flags whose `current` values differ from those that the answers were recorded with. */
export function listChangedTuningFlags({ tuning: recorded = {}, readsFiles }: Origin, current: Tuning): string[] {
  return [
    ...(recorded.reasoningEffort === current.reasoningEffort ? [] : ['--reasoning-effort']),
    ...(!readsFiles || recorded.turns === current.turns ? [] : ['--max-turns']),
  ];
}

export interface AnswerFile {
  origin?: Origin;
  answers: Map<string, SelectorAnswer>;
}

export function computeDigest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}

export function computeTrialKey(input: string, repeatIndex: number): string {
  return computeDigest([input, repeatIndex]);
}

/** Reads a JSON Lines answer file. Skips a line truncated by a killed process, which loses only that answer. */
export function readAnswerFile(file: string): AnswerFile {
  const answerFile: AnswerFile = { answers: new Map() };
  for (const line of existsSync(file)
    ? readTextFileLossy(file, MAX_ANSWER_FILE_BYTES).text.split('\n').filter(Boolean)
    : []) {
    const { key, pick, also, at, origin } =
      tryParseStoredText(line, file, { version: VERSION, read: toRecordOrEmpty }) ?? {};
    if (isOrigin(origin)) answerFile.origin = origin;
    if (typeof key !== 'string' || typeof pick !== 'string') continue;
    answerFile.answers.set(key, {
      pick,
      also: also ? toArrayOrEmpty(also).map(String) : undefined,
      at: toOptionalString(at),
    });
  }
  return answerFile;
}

export function appendAnswer(file: string, key: string, answer: SelectorAnswer): void {
  appendLine(file, { key, ...answer, at: answer.at ?? new Date().toISOString() });
}

export function appendOrigin(file: string, origin: Origin): void {
  appendLine(file, { origin });
}

/**
 * Appends a record in one write. The leading newline terminates any truncated line, so concurrent runs can share
 * `file`.
 */
function appendLine(file: string, fields: object): void {
  appendFileSync(file, `\n${JSON.stringify({ version: VERSION, ...fields })}`);
}

function isOrigin(value: unknown): value is Origin {
  const { provider, model, skills, conditions } = toRecordOrEmpty(value);
  if (conditions !== undefined && !toRecordOrEmpty(conditions).settings) return false;
  return typeof provider === 'string' && typeof model === 'string' && Object.keys(toRecordOrEmpty(skills)).length > 0;
}
