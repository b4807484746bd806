import { cpSync, existsSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import type { Project } from '../../core/project.js';
import { computeInputDigest } from '../files/files.js';
import { lockResults } from '../results/csv-file.js';
import { findChangedServices } from '../results/fingerprint.js';
import { publishStandReport, type StandReport } from '../report/report.js';
import {
  getAttemptDirectory,
  compareByStartTime,
  createRun,
  isRunDirectory,
  resolveOutputDirectory,
  readRun,
  readRuns,
} from '../results/store.js';
import { listRunDifferences, mapRunPaths, getRunDirectory, saveResult } from '../results/store.js';
import type { RunRecord, StoredRun } from '../results/types.js';

export interface MergeOptions {
  project: Project;
  /** Output directories, or the directories of single runs. */
  sources: readonly string[];
  out?: string;
  onNotice?: (text: string) => void;
}

/**
 * Merges the newest set of shards into one run in the output directory, and copies unsharded runs there unchanged.
 * `sources` are not modified.
 */
export async function mergeResults({ project, sources, out: outFlag, onNotice }: MergeOptions): Promise<StandReport> {
  const outputDirectory = resolveOutputDirectory(project, outFlag);
  const runs = sources.flatMap((source) => readSourceRuns(path.resolve(project.cwd, source))).sort(compareByStartTime);
  const shards = runs.filter(({ shard }) => shard);
  const shardSet = shards.length > 0 ? selectNewestShardSet(shards) : [];
  const sourcePaths = sources.map((source) => path.resolve(project.cwd, source));
  for (const run of shardSet) {
    if (run.planned.length > 0 && !sourcePaths.includes(run.dir)) requireCurrentShard(run, shardSet, shards);
    onNotice?.(
      t('Shard {shard} is run {id}, started {time}.', { shard: formatShard(run), id: run.id, time: run.startedAt }),
    );
  }
  const mergedRun = shardSet.length > 0 ? await joinShards(shardSet, outputDirectory) : undefined;
  for (const run of runs.filter(({ shard }) => !shard)) {
    const { dir, results, ...record } = run;
    if (!isRunDirectory(getRunDirectory(outputDirectory, run.id))) await copyRuns(outputDirectory, record, [run]);
  }
  return publishStandReport(outputDirectory, mergedRun ?? runs.at(-1)!, onNotice);
}

function readSourceRuns(directory: string): StoredRun[] {
  const runs = isRunDirectory(directory) ? [readRun(directory)] : readRuns(directory);
  if (runs.length > 0) return runs;
  throw new CannotCheckError(
    existsSync(directory)
      ? t('{directory} contains no run.', { directory })
      : t('{directory} does not exist.', { directory }),
    t('Pass the --out directory of each shard.'),
  );
}

/**
 * Returns the newest run of each shard. Throws if one is missing, or if their tasks, skills, library or settings
 * differ.
 */
function selectNewestShardSet(shards: readonly StoredRun[]): StoredRun[] {
  const newest = shards.at(-1)!;
  const { count } = newest.shard!;
  const shardSet = Array.from({ length: count }, (_, offset) =>
    shards.findLast(({ shard }) => shard?.index === offset + 1 && shard.count === count),
  );
  const absent = shardSet.flatMap((run, offset) => (run ? [] : [`${offset + 1}/${count}`]));
  if (absent.length > 0) {
    throw new CannotCheckError(
      t('There are no results of shard {absent}.', { absent: absent.join(', ') }),
      t('Run that shard, and pass its output directory too.'),
    );
  }
  const runs = shardSet.filter((run) => run !== undefined);
  const completed = runs
    .toSorted(compareByStartTime)
    .flatMap(({ results }) => results)
    .filter(({ outage }) => !outage);
  const servicesBySolver = new Map(
    completed.map((attempt) => [
      attempt.work?.solver as string | undefined,
      { ...attempt.work?.fingerprint, ...attempt.fingerprint },
    ]),
  );
  for (const run of runs) {
    // Each machine may use a different portal, which each row records.
    const differing = [
      ...listRunDifferences(run, newest).filter((name) => name !== 'portal'),
      ...findChangedServices(run.results, (solver) => servicesBySolver.get(solver) ?? {}),
    ];
    if (differing.length === 0) continue;
    const cause = t('Shards {id} and {otherId} are not parts of one run: they differ in {differing}.', {
      id: run.id,
      otherId: newest.id,
      differing: differing.join(', '),
    });
    throw new CannotCheckError(cause, t('Run every shard from the same commit, with the same flags.'));
  }
  return runs;
}

function formatShard({ shard }: StoredRun): string {
  return `${shard!.index}/${shard!.count}`;
}

/**
 * Throws if `run` is stale. No id links the shards of one launch, so a shard that missed a launch is detected from the
 * other shards' runs.
 */
function requireCurrentShard(run: StoredRun, shardSet: readonly StoredRun[], shards: readonly StoredRun[]): void {
  const listShardRuns = (shardRun: StoredRun): StoredRun[] =>
    shards.filter((other) => formatShard(other) === formatShard(shardRun));
  const computeStartGap = ({ startedAt }: StoredRun): number =>
    Math.abs(Date.parse(startedAt) - Date.parse(run.startedAt));
  const ahead = shardSet.filter((other) => {
    const history = listShardRuns(other);
    const previous = history.findLast(({ id }) => id !== other.id);
    if (!previous || compareByStartTime(other, run) <= 0) return false;
    return (
      compareByStartTime(previous, run) > 0 ||
      (history.length > listShardRuns(run).length && computeStartGap(previous) < computeStartGap(other))
    );
  });
  if (ahead.length === 0) return;
  throw new CannotCheckError(
    t('Shard {shard} is stale: shard {ahead} has run again since its run {id}, started {time}.', {
      shard: formatShard(run),
      ahead: ahead.map(formatShard).join(', '),
      id: run.id,
      time: run.startedAt,
    }),
    t('Run it again. If the other shards were only retried, include it by passing its run directory: {directory}', {
      directory: run.dir,
    }),
  );
}

function joinShards(shards: readonly StoredRun[], outputDirectory: string): Promise<StoredRun> {
  const { dir, results, shard, ...first } = shards.toSorted(compareByStartTime)[0]!;
  const mergedFrom = shards.map(({ id }) => id);
  const id = `${first.id.replace(/-[^-]*$/, '')}-${computeInputDigest(mergedFrom).slice(0, 6)}`;
  return copyRuns(outputDirectory, { ...first, id, planned: first.whole, mergedFrom }, shards);
}

/**
 * Copies the results of `parts` into the run `record`. An existing result is kept, since a user may have marked it,
 * unless it is an outage.
 */
async function copyRuns(outputDirectory: string, record: RunRecord, parts: readonly StoredRun[]): Promise<StoredRun> {
  const paths = mapRunPaths(parts[0]!.paths, (storedPath) =>
    formatRelativePath(outputDirectory, path.resolve(parts[0]!.dir, '../..', storedPath)),
  );
  const { dir } = createRun(outputDirectory, { ...record, paths });
  using _lock = await lockResults(outputDirectory);
  const target = readRun(dir);
  const completedDirectories = new Set(
    target.results.filter(({ outage }) => !outage).map((result) => getAttemptDirectory(target, result)),
  );
  for (const part of parts) {
    for (const result of part.results.filter(
      (attempt) => !completedDirectories.has(getAttemptDirectory(target, attempt)),
    )) {
      cpSync(getAttemptDirectory(part, result), getAttemptDirectory(target, result), {
        recursive: true,
        verbatimSymlinks: true,
      });
      const work = result.work?.solvedIn === part.id ? { ...result.work, solvedIn: record.id } : result.work;
      saveResult(target, { ...result, run: record.id, work });
    }
  }
  return readRun(target.dir);
}
