import { runEval } from '../../src/eval/run.js';
import type { EvalOptions } from '../../src/eval/settings.js';
import { runCli } from './cli.js';
import { createTestDirectory, type FileTree } from './files.js';
import { respondWithNoSkill, type ModelRequest, type ScriptedReply } from './model-server.js';

export function createSkillFiles(
  name: string,
  phrases?: object[],
  { description = '', fields = '', dir: directory = 'skills' } = {},
): FileTree {
  const text = description || `Handles every ${name} task.`;
  return {
    [`${directory}/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${text}\n${fields}---\n\n# ${name}\n`,
    ...(phrases && { [`${directory}/${name}/evals/selection.json`]: JSON.stringify(phrases, null, 2) }),
  };
}

/** Creates `count` phrases, each ending in the skill that `respondWithScriptedPick` picks for it. */
export function createPhrases(count: number, pick: string, expected: string | string[] = pick) {
  return Array.from({ length: count }, (_, index) => ({ input: `task ${index} of ${expected} -> ${pick}`, expected }));
}

/** A scripted model that picks the skill named after " -> " in the phrase. */
export function respondWithScriptedPick(request: ModelRequest): ScriptedReply {
  const pick = request.input.split(' -> ')[1] ?? '<none>';
  return pick === '<none>' ? respondWithNoSkill(request) : { tool: pick };
}

/** Creates a project with the skills `alpha` and `beta`, and `count` phrases for `alpha`. */
export function createTwoSkillProject(count = 1) {
  return createTestDirectory({
    ...createSkillFiles('alpha', createPhrases(count, 'alpha')),
    ...createSkillFiles('beta'),
  });
}

export function runEvalAsJson(cwd: string, env: Record<string, string>, ...args: string[]) {
  return runCli(['eval', '--format', 'json', ...args], { cwd, env });
}

export function buildProjectContext(cwd: string, env: Record<string, string>) {
  return { cwd, configDir: cwd, config: {}, env };
}

/** Runs eval in this process, for tests that do not depend on the CLI. */
export function runEvalInProcess(cwd: string, env: Record<string, string>, options: EvalOptions = {}) {
  return runEval(buildProjectContext(cwd, env), options);
}

/** Creates a Chat Completions response that calls each of `names`. */
export function createToolCallResponse(names: string[], promptTokens?: number) {
  const message = { tool_calls: names.map((name) => ({ function: { name } })) };
  const usage = promptTokens === undefined ? undefined : { prompt_tokens: promptTokens };
  return { status: 200, body: { choices: [{ message, finish_reason: 'tool_calls' }], usage } };
}

export function createApiError(
  status: number,
  message: string,
  extraFields: object = {},
  headers: Record<string, string> = {},
) {
  return { status, headers, body: { error: { message, ...extraFields } } };
}

/** Creates a promise, `opened`, that resolves when `open` is called. Lets a scripted model wait for an event. */
export function createLatch() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}
