import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../../core/atomic-write.js';
import { SOLUTION_DIRECTORY } from '../grading/grade.js';
import { readFiles, writeFiles, type Files } from '../files/files.js';

const START_DIRECTORY = 'start';
const TRANSCRIPT_FILE = 'transcript.jsonl';
const ANSWER_FILE = 'answer.md';

/**
 * Creates an empty `attemptDirectory`. An existing one with a transcript is renamed, not deleted, since it cost money.
 */
export function resetAttemptDirectory(attemptDirectory: string): void {
  if (existsSync(path.join(attemptDirectory, TRANSCRIPT_FILE)))
    renameSync(attemptDirectory, `${attemptDirectory}.interrupted-${Date.now()}`);
  rmSync(attemptDirectory, { recursive: true, force: true });
  mkdirSync(attemptDirectory, { recursive: true });
}

export function saveSolution(attemptDirectory: string, start: Files, files: Files, answer: string): void {
  if (start.size > 0) replaceDirectory(path.join(attemptDirectory, START_DIRECTORY), start);
  replaceDirectory(path.join(attemptDirectory, SOLUTION_DIRECTORY), files);
  if (answer !== '') writeFileAtomic(path.join(attemptDirectory, ANSWER_FILE), `${answer}\n`);
}

/** Replaces `directory` with `files`. A failed write leaves the previous round's files, never a partial solution. */
function replaceDirectory(directory: string, files: Files): void {
  const partialDirectory = `${directory}.partial`;
  try {
    writeFiles(partialDirectory, files);
    rmSync(directory, { recursive: true, force: true });
    renameSync(partialDirectory, directory);
  } finally {
    rmSync(partialDirectory, { recursive: true, force: true });
  }
}

export function hasSavedSolution(attemptDirectory: string): boolean {
  return existsSync(path.join(attemptDirectory, SOLUTION_DIRECTORY));
}

export function readSolution(attemptDirectory: string): { start: Files; files: Files } {
  const readStored = (name: string): Files =>
    readFiles(path.join(attemptDirectory, name), undefined, { keepsLinks: true });
  return { start: readStored(START_DIRECTORY), files: readStored(SOLUTION_DIRECTORY) };
}

/** Copies the solver's output from one attempt directory to another, without the grading results. */
export function copySolution(from: string, to: string): void {
  resetAttemptDirectory(to);
  for (const name of [START_DIRECTORY, SOLUTION_DIRECTORY, TRANSCRIPT_FILE, ANSWER_FILE, 'tickets']) {
    const source = path.join(from, name);
    if (existsSync(source)) cpSync(source, path.join(to, name), { recursive: true, verbatimSymlinks: true });
  }
}
