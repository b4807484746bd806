import { accessSync, constants, mkdirSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError, getErrorMessage } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import {
  appendAnswer,
  appendOrigin,
  computeDigest,
  readAnswerFile,
  listChangedTuningFlags,
  type AnswerStore,
  type Tuning,
} from './answer-file.js';
import type { Candidate, Selector } from '../types.js';

/** Opens the answer store that persists across runs. Each selector fingerprint has a separate file in `directory`. */
export function openAnswerCache(
  directory: string,
  selector: Selector,
  candidates: readonly Candidate[],
  tuning: Tuning,
): AnswerStore {
  try {
    mkdirSync(directory, { recursive: true });
    accessSync(directory, constants.W_OK);
  } catch (error) {
    throw new CannotCheckError(
      t('Cannot keep answers in {directory}: {cause}', { directory, cause: getErrorMessage(error) }),
      t('Change --cache-dir.'),
    );
  }
  const file = path.join(directory, `${computeDigest(selector.fingerprint)}.jsonl`);
  const { origin, answers } = readAnswerFile(file);
  const askedModel = selector.model;
  // A tuning setting that this selector ignores does not invalidate its answers.
  let hasOrigin = origin?.conditions !== undefined && listChangedTuningFlags(origin, tuning).length === 0;
  // Deferred until there is an answer, because an agent reports its model only then.
  const recordOrigin = (): void => {
    if (hasOrigin) return;
    const { provider, model, readsFiles } = origin ?? selector;
    appendOrigin(file, {
      provider,
      model,
      askedModel,
      tuning,
      conditions: selector.conditions,
      readsFiles,
      skills: computeSkillDigests(candidates, readsFiles),
    });
    hasOrigin = true;
  };
  if (answers.size > 0) recordOrigin();
  return {
    get: (key) => answers.get(key),
    put(key, answer) {
      recordOrigin();
      appendAnswer(file, key, answer);
    },
  };
}

/**
 * Maps each candidate's name to a digest of its text. Normalizes line endings, so digests are equal on every checkout.
 */
export function computeSkillDigests(
  candidates: readonly Candidate[],
  readsFiles: boolean = false,
): Record<string, string> {
  return Object.fromEntries(
    candidates.map(({ name, description, skill }) => {
      const visibleText = description + (readsFiles ? (skill.file?.text ?? '') : '');
      return [name, computeDigest(visibleText.replaceAll('\r\n', '\n'))];
    }),
  );
}
