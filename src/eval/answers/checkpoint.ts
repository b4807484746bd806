import { existsSync, readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { getErrorCode } from '../../core/errors.js';
import { createIgnoredDirectory } from '../../core/ignored-directory.js';
import { isProcessAlive } from '../../core/processes.js';
import { appendAnswer, computeDigest, readAnswerFile, type AnswerStore } from './answer-file.js';

/** Older checkpoints expire, because the model name may by then refer to a different model. */
const MAX_CHECKPOINT_AGE_MS = 24 * 60 * 60 * 1000;
const FILE_NAME = /^([\da-f]+)-(\d+)\.jsonl$/;

export interface Checkpoint extends AnswerStore {
  /** Deletes the checkpoint files of a completed run, so that the next run queries the selector again. */
  finish(): void;
}

/**
 * Opens the answer store of a run in progress, preloaded from interrupted runs with the same `identity`. Each process
 * writes a separate file, so concurrent runs remain independent samples.
 */
export function openCheckpoint(
  { dir: directory, fresh }: { dir: string; fresh: boolean },
  identity: unknown,
): Checkpoint {
  const runId = computeDigest(identity);
  const processFile = path.join(directory, `${runId}-${process.pid}.jsonl`);
  const interruptedFiles: string[] = [];
  for (const name of existsSync(directory) ? readdirSync(directory) : []) {
    const [, fileRunId, pid] = FILE_NAME.exec(name) ?? [];
    const file = path.join(directory, name);
    if (pid === undefined || (Number(pid) !== process.pid && isProcessAlive(Number(pid)))) continue;
    const age = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (age > MAX_CHECKPOINT_AGE_MS || (fresh && fileRunId === runId)) ignoreSystemErrors(() => rmSync(file));
    else if (fileRunId === runId) interruptedFiles.push(file);
  }
  const answers = new Map(interruptedFiles.flatMap((file) => [...readAnswerFile(file).answers]));
  return {
    get: (key) => answers.get(key),
    put(key, answer) {
      ignoreSystemErrors(() => {
        createIgnoredDirectory(directory);
        appendAnswer(processFile, key, answer);
      });
    },
    finish() {
      ignoreSystemErrors(() => {
        for (const file of [processFile, ...interruptedFiles]) rmSync(file, { force: true });
        if (readdirSync(directory).some((name) => name !== '.gitignore')) return;
        rmSync(directory, { recursive: true });
        rmdirSync(path.dirname(directory));
      });
    },
  };
}

/**
 * Calls `write` and ignores errors that have a `code`. A read-only checkout disables resuming but must not fail the
 * run.
 */
function ignoreSystemErrors(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!getErrorCode(error)) throw error;
  }
}
