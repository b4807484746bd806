import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { createIgnoredDirectory } from '../../core/ignored-directory.js';
import { CannotCheckError, getErrorMessage } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { resolvePathSetting, type Project } from '../../core/project.js';
import { readStoredFile, writeStoredFile } from '../../core/stored.js';
import type { AttemptResult, RunRecord, RunSettings, SolverChoice, StoredRun, SolverRecord } from './types.js';

const FORMAT_VERSION = 1;
const DEFAULT_OUTPUT_DIRECTORY = '.bxshef/stand';
const RUN_FILE = 'run.json';
const RESULT_FILE = 'result.json';
const WORK_FILE = 'work.json';
/** Run ids and attempt names become directory names, and stored files may come from another machine. */
const DIRECTORY_NAME = /^[\p{L}\d][\p{L}\d._-]*$/u;

/** Older runs did not record these inputs, so their absence does not count as a difference. */
const OPTIONAL_INPUTS = ['start', 'fixtures', 'solutions'];

export type AttemptKey = Pick<AttemptResult, 'task' | 'mode' | 'repeat' | 'solver'>;

/** Returns `--out`, else `stand.out` from the config, else .bxshef/stand. */
export function resolveOutputDirectory(project: Project, flag?: string): string {
  return (
    resolvePathSetting(project, flag, project.config.stand?.out) ??
    path.resolve(project.configDir, DEFAULT_OUTPUT_DIRECTORY)
  );
}

export function formatAttemptName({ task, mode, repeat, solver }: AttemptKey): string {
  return [task, mode, repeat, ...(solver ? [solver] : [])].join('-');
}

export function listSolverChoices({
  solver,
  solverModel,
  rivals: additionalSolvers = [],
}: RunSettings): SolverChoice[] {
  return [{ solver, solverModel }, ...additionalSolvers];
}

export function createRunId(now: Date): string {
  return `${now
    .toISOString()
    .replace(/[-:]|\..*/g, '')
    .replace('T', '-')}-${randomBytes(2).toString('hex')}`;
}

export function getRunDirectory(outputDirectory: string, id: string): string {
  return path.join(outputDirectory, 'runs', id);
}

export function createRun(outputDirectory: string, record: RunRecord): StoredRun {
  const directory = getRunDirectory(outputDirectory, record.id);
  try {
    mkdirSync(directory, { recursive: true });
    // Keeps transcripts out of commits. A directory that the user chose gets no .gitignore.
    if (outputDirectory.endsWith(path.normalize(DEFAULT_OUTPUT_DIRECTORY))) createIgnoredDirectory(outputDirectory);
    writeRunFile(path.join(directory, RUN_FILE), record);
  } catch (error) {
    throw new CannotCheckError(
      t('Cannot write results to {out}: {cause}', { out: outputDirectory, cause: getErrorMessage(error) }),
      t('Give another --out.'),
    );
  }
  return { ...record, dir: directory, results: [] };
}

/** Returns the runs in `outputDirectory`, oldest first, excluding shards that were merged there. */
export function readRuns(outputDirectory: string): StoredRun[] {
  const runsDirectory = path.join(outputDirectory, 'runs');
  const runDirectories = existsSync(runsDirectory)
    ? readdirSync(runsDirectory).map((name) => path.join(runsDirectory, name))
    : [];
  const runs = runDirectories.filter(isRunDirectory).map(readRun);
  const mergedIds = new Set(runs.flatMap(({ mergedFrom = [] }) => mergedFrom));
  return runs.filter(({ id }) => !mergedIds.has(id)).sort(compareByStartTime);
}

export function compareByStartTime(a: RunRecord, b: RunRecord): number {
  return a.startedAt.localeCompare(b.startedAt) || a.id.localeCompare(b.id);
}

/** Returns the names of the settings and inputs in which two runs differ. */
export function listRunDifferences(run: RunRecord, other: RunRecord): string[] {
  const [first, second] = [run, other].map(({ settings, inputs }): Record<string, unknown> => ({
    ...settings,
    ...inputs,
  }));
  const isComparable = (key: string): boolean =>
    !OPTIONAL_INPUTS.includes(key) || (key in run.inputs && key in other.inputs);
  return Object.keys({ ...first, ...second }).filter(
    (key) => isComparable(key) && JSON.stringify(first?.[key]) !== JSON.stringify(second?.[key]),
  );
}

export function mapRunPaths(
  { tasks, dir: directory, code }: RunRecord['paths'],
  transform: (storedPath: string) => string,
): RunRecord['paths'] {
  return { tasks: transform(tasks), dir: directory && transform(directory), code: code.map(transform) };
}

export function isRunDirectory(directory: string): boolean {
  return existsSync(path.join(directory, RUN_FILE));
}

export function readRun(directory: string): StoredRun {
  const record = readRunFile<RunRecord>(
    path.join(directory, RUN_FILE),
    ({ id, planned, whole, settings, startedAt }) =>
      Boolean(settings && startedAt) &&
      [planned, whole].every(Array.isArray) &&
      [id, ...planned, ...whole].every(isDirectoryName),
  );
  const files = record.planned.map((name) => path.join(directory, name, RESULT_FILE)).filter(existsSync);
  const results = files.map((file) =>
    readRunFile<AttemptResult>(
      file,
      (result) => Array.isArray(result.items) && formatAttemptName(result) === path.basename(path.dirname(file)),
    ),
  );
  return { ...record, dir: directory, results };
}

/** Finds a run by `name`: its id or a prefix of it, `latest`, or its directory. Throws unless exactly one matches. */
export function findRun(project: Project, outFlag: string | undefined, name: string): { out: string; run: StoredRun } {
  const directory = path.resolve(project.cwd, name);
  if (isRunDirectory(directory)) return { out: path.resolve(directory, '../..'), run: readRun(directory) };
  const outputDirectory =
    name !== 'latest' && existsSync(path.join(directory, 'runs'))
      ? directory
      : resolveOutputDirectory(project, outFlag);
  const runs = readRuns(outputDirectory);
  const matching =
    name === 'latest' || outputDirectory === directory ? runs.slice(-1) : runs.filter(({ id }) => id.startsWith(name));
  if (matching.length === 1) return { out: outputDirectory, run: matching[0]! };
  const recent = (matching.length > 0 ? matching : runs).slice(-5).map(({ id }) => id);
  throw new CannotCheckError(
    matching.length > 0
      ? t('{out} has several runs "{name}".', { out: outputDirectory, name })
      : t('{out} has no run "{name}".', { out: outputDirectory, name }),
    recent.length > 0
      ? t('Name one of: {recent}.', { recent: recent.join(', ') })
      : t('Check --out, or make a run with bxshef stand run.'),
  );
}

export function getAttemptDirectory(run: Pick<StoredRun, 'dir'>, key: AttemptKey): string {
  return path.join(run.dir, formatAttemptName(key));
}

export function saveResult(run: Pick<StoredRun, 'dir'>, result: AttemptResult): void {
  mkdirSync(getAttemptDirectory(run, result), { recursive: true });
  writeRunFile(path.join(getAttemptDirectory(run, result), RESULT_FILE), result);
}

/** Saves `work`. Called as soon as the solver ends, so that a kill during grading does not require a second session. */
export function saveWork(directory: string, work: SolverRecord): void {
  writeRunFile(path.join(directory, WORK_FILE), work);
}

export function readWork(directory: string): SolverRecord | undefined {
  const file = path.join(directory, WORK_FILE);
  return existsSync(file) ? readRunFile<SolverRecord>(file, ({ skills }) => Array.isArray(skills)) : undefined;
}

function isDirectoryName(name: unknown): boolean {
  return typeof name === 'string' && DIRECTORY_NAME.test(name);
}

function writeRunFile(file: string, fields: object): void {
  writeStoredFile(file, { version: FORMAT_VERSION }, fields);
}

function readRunFile<Stored>(file: string, isValid: (value: Stored) => boolean): Stored {
  return readStoredFile(file, {
    version: FORMAT_VERSION,
    read: (fields) => (isValid(fields as Stored) ? (fields as Stored) : undefined),
    damaged: () =>
      new CannotCheckError(
        t('{file} is damaged.', { file }),
        t('Restore it, or move its directory out of the results.'),
      ),
  });
}
