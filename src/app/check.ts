import { CannotCheckError, type ExitStatus } from '../core/errors.js';
import type { Project } from '../core/project.js';
import { getEvalExitStatus, createInconclusiveError } from '../eval/gate.js';
import { runEval } from '../eval/run.js';
import type { EvalOptions } from '../eval/settings.js';
import type { EvalResult } from '../eval/types.js';
import { lintProject } from '../lint/lint.js';
import { getLintExitStatus, type LintResult } from '../lint/result.js';
import type { LintOptions } from '../lint/settings.js';

export interface CheckResult {
  status: ExitStatus;
  lint: LintResult;
  /** Absent when eval did not run; `evalProblem` then says why. */
  eval?: EvalResult;
  /** Why eval gave no verdict. */
  evalProblem?: CannotCheckError;
}

/**
 * Runs lint, then eval. Lint's findings are returned even if eval cannot run, and status 1 takes precedence over status
 * 2.
 */
export async function runCheck(
  project: Project,
  options: { lint: LintOptions; eval: EvalOptions },
  control: Parameters<typeof runEval>[2],
): Promise<CheckResult> {
  const lintResult = await lintProject(project, options.lint);
  const combineStatus = (status: ExitStatus): ExitStatus => (getLintExitStatus(lintResult) === 1 ? 1 : status);
  try {
    const evalResult = await runEval(project, { ...options.eval, mayBeEmpty: true }, control);
    const status = combineStatus(getEvalExitStatus(evalResult));
    return { status, lint: lintResult, eval: evalResult, evalProblem: createInconclusiveError(evalResult) };
  } catch (error) {
    if (!(error instanceof CannotCheckError)) throw error;
    return { status: combineStatus(2), lint: lintResult, evalProblem: error };
  }
}
