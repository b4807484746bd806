import path from 'node:path';
import { runInCallContext } from '../core/call-context.js';
import { loadProject, type Project } from '../core/project.js';
import { resolveCallContext } from '../core/resolve-call-context.js';
import type * as Contract from './contract.js';
import { validateOptions } from './options.js';

export const lint: typeof Contract.lint = ({ cwd, env, ...options } = {}) =>
  runInProject({ cwd, env }, async (project) => {
    validateOptions('lint', options);
    const [lintModule, { toLintJson }] = await Promise.all([
      import('../lint/lint.js'),
      import('../lint/formats/json.js'),
    ]);
    return toJsonOutput(toLintJson(await lintModule.lintProject(project, options), false));
  });

export const evaluate: typeof Contract.evaluate = ({ cwd, env, signal, ...options } = {}) =>
  runInProject({ cwd, env }, async (project) => {
    validateOptions('evaluate', { ...options, signal });
    const { runEval } = await import('../eval/run.js');
    return toJsonOutput(await runEval(project, { ...options, mayBeEmpty: true }, { signal }));
  });

export const verify: typeof Contract.verify = async ({ cwd, env, ...options }) =>
  runInProject({ cwd, env }, async (project) => {
    validateOptions('verify', options);
    const { runVerify } = await import('../stand/targets/bitrix/verify/verify.js');
    return toJsonOutput(await runVerify({ ...options, project }));
  });

/** Loads the project at `cwd`, and calls `callback` with that project's language and encoding. */
async function runInProject<Result>(
  { cwd = '.', env = process.env }: Partial<Pick<Project, 'cwd' | 'env'>>,
  callback: (project: Project) => Promise<Result>,
): Promise<Result> {
  return runInCallContext(resolveCallContext(cwd, env), async () =>
    callback(await loadProject(path.resolve(cwd), env)),
  );
}

/** Round-trips `result` through JSON, so that it equals the command's output and has no undefined field. */
function toJsonOutput<Result extends object>(result: Result): Result & { version: 1 } {
  return JSON.parse(JSON.stringify({ version: 1, ...result })) as Result & { version: 1 };
}
