import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { listClimbs } from '../../climb/engine/read.js';
import { buildFullReport, type FullReport } from '../../climb/run/report.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { findUpward } from '../../core/paths.js';
import { CONFIG_FILE, type Project } from '../../core/project.js';
import { readEvalResult } from '../../eval/stored-result.js';
import type { EvalResult } from '../../eval/types.js';
import { lintProject } from '../../lint/lint.js';
import type { LintResult } from '../../lint/result.js';
import { buildStandReport, type StandReport } from '../../stand/report/report.js';
import { resolveOutputDirectory, readRuns } from '../../stand/results/store.js';
import type { StoredRun } from '../../stand/results/types.js';
import { resolveStoredPaths } from '../../stand/run/inputs.js';
import { getLastEvalFile } from './last-eval.js';

export interface ReportSources {
  /** A file of `eval --format json` or `check --format json`. */
  eval?: string;
  /** The stand's output directory. */
  stand?: string;
  climb?: string;
  /** The skills and the library, for lint. */
  dir?: string;
  code?: string[];
}

export interface ReportData {
  lint?: LintResult;
  eval?: { result: EvalResult; savedAt: Date };
  /** The runs are oldest first, and there is at least one. */
  stand?: { latest: StandReport; runs: StoredRun[] };
  climbs: FullReport[];
}

/** Loads the results for the report. Throws if one that `sources` specifies is missing; the others are optional. */
export async function collectReportData(
  project: Project,
  sources: ReportSources,
  onNotice: (text: string) => void,
): Promise<ReportData> {
  const results = {
    eval: loadEvalResult(project, sources.eval),
    stand: loadStandRuns(project, sources.stand),
    climbs: await loadClimbReports(project, sources.climb, onNotice),
  };
  if (results.eval || results.stand || results.climbs.length > 0) {
    return { ...results, lint: await runLintForReport(project, sources, results.stand, onNotice) };
  }
  throw new CannotCheckError(
    t('There are no results to report on.'),
    existsSync(path.join(project.configDir, CONFIG_FILE))
      ? t('Run bxshef check, bxshef stand run or a climb first, or name results with --eval or --stand.')
      : t(
          "Eval's result is kept only beside a {configFile}. Here, run bxshef check --format json > check.json, then add --eval check.json.",
          { configFile: CONFIG_FILE },
        ),
  );
}

/**
 * Runs lint, whose results are not stored because it is cheap. Returns undefined if no config, flag or run identifies
 * the skills.
 */
async function runLintForReport(
  project: Project,
  sources: ReportSources,
  stand: ReportData['stand'],
  onNotice: (text: string) => void,
): Promise<ReportData['lint']> {
  const isConfigured = existsSync(path.join(project.configDir, CONFIG_FILE));
  const run = isConfigured ? undefined : stand?.runs.at(-1);
  const runPaths = run && resolveStoredPaths(run, path.resolve(run.dir, '../..'));
  const skillsDirectory = sources.dir ?? runPaths?.dir;
  if (!isConfigured && !skillsDirectory) return undefined;
  try {
    return await lintProject(project, { dir: skillsDirectory, code: sources.code ?? runPaths?.code?.slice() });
  } catch (error) {
    if (sources.dir || !(error instanceof CannotCheckError)) throw error;
    onNotice(t('The report has no lint: {message}', { message: error.message }));
    return undefined;
  }
}

function loadEvalResult(project: Project, fileFlag: string | undefined): ReportData['eval'] {
  const file = fileFlag ? path.resolve(project.cwd, fileFlag) : getLastEvalFile(project);
  return fileFlag || existsSync(file) ? { result: readEvalResult(file), savedAt: statSync(file).mtime } : undefined;
}

function loadStandRuns(project: Project, directoryFlag: string | undefined): ReportData['stand'] {
  const outputDirectory = resolveOutputDirectory(project, directoryFlag);
  const runs = readRuns(outputDirectory);
  if (runs.length > 0) return { latest: buildStandReport(outputDirectory, runs.at(-1)!, runs), runs };
  if (directoryFlag)
    throw new CannotCheckError(
      t('{out} holds no run of the stand.', { out: outputDirectory }),
      t('Specify the directory that was its --out.'),
    );
  return undefined;
}

async function loadClimbReports(
  { cwd, env }: Project,
  name: string | undefined,
  onNotice: (text: string) => void,
): Promise<FullReport[]> {
  const context = { cwd, env, onNotice };
  if (name) return [await buildFullReport({ ...context, name })];
  if (!findUpward(cwd, '.belay') || !findUpward(cwd, '.git')) return [];
  const reports: FullReport[] = [];
  for (const { climb } of await listClimbs(context))
    reports.push(await buildFullReport({ ...context, name: climb.name }));
  return reports;
}
