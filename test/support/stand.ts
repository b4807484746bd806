import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { loadProject } from '../../src/core/project.js';
import type { RunOptions } from '../../src/stand/run/options.js';
import { runStand } from '../../src/stand/run/run.js';
import { createModuleTree } from './bitrix-modules.js';
import { createClaudeEnv } from './claude.js';
import { runCli } from './cli.js';
import { ROOT, createTestDirectory, writeTree, type FileTree } from './files.js';
import { startMessagesServer, type ModelRequest, type ScriptedReply } from './model-server.js';

export const PREAMBLE = '> Put the code in local/modules/acme.demo. The task:\n\n';
export const MODULE = 'local/modules/acme.demo';
export const CURL = 'curl -sS -m 30 -X POST http://127.0.0.1:8787/feedback';

/** Creates a harness for a copy of example/, with `tree` written over it. */
export const createExampleProject = (tree: FileTree = {}) => copyExample('example', tree);
export const createProjectTargetExample = (tree: FileTree = {}) => copyExample('example/project', tree);

function copyExample(example: string, tree: FileTree) {
  const directory = createTestDirectory();
  const isCopied = (name: string) => !['.bxshef', 'project'].includes(path.relative(path.join(ROOT, example), name));
  cpSync(path.join(ROOT, example), directory, { recursive: true, filter: isCopied });
  return createStandHarness(directory, tree);
}

/** Creates a harness for a project target with the task file `tasks`, and `settings` as its "stand.project". */
export function createBareProject(tasks: string, tree: FileTree = {}, settings?: object) {
  const config = JSON.stringify({ stand: { target: 'project', project: settings } });
  return createStandHarness(createTestDirectory(), { '.bxshef.json': config, 'TASKS.md': tasks, ...tree });
}

/** Writes `tree` into `directory`, and returns helpers that run the stand there and read its results. */
export function createStandHarness(directory: string, tree: FileTree = {}) {
  writeTree(directory, tree);
  const readProjectFile = (name: string) => readFileSync(path.resolve(directory, name), 'utf8');
  const runStandCli = (args: string, env = {}) => runCli(['stand', ...args.split(' ')], { cwd: directory, env });
  return {
    dir: directory,
    read: readProjectFile,
    stand: runStandCli,
    /** Runs the stand in process, for tests that do not need the CLI. */
    async run(options: Partial<RunOptions> = {}, env = {}) {
      const loadedProject = await loadProject(directory, { PATH: process.env.PATH, ...env });
      return runStand({ project: loadedProject, solver: 'reference', ...options });
    },
    async report(args: string, env = {}) {
      const result = await runStandCli(`${args} --format json`, env);
      return { ...result.json(), status: result.status, stderr: result.stderr };
    },
    rows: (out = '.bxshef/stand') =>
      parse<Record<string, string>>(readProjectFile(`${out}/results.csv`), { bom: true, columns: true }),
    edit(name: string, from: string | RegExp, to: string) {
      const changed = readProjectFile(name).replace(from, () => to);
      if (changed === readProjectFile(name)) throw new Error(`${name} has no ${from}`);
      writeFileSync(path.join(directory, name), changed);
    },
  };
}

export const getAnswersById = ({ items }) => Object.fromEntries(items.map(({ id, answer }) => [id, answer]));
export const listFailedItemIds = ({ items }) => items.filter(({ answer }) => answer === 'no').map(({ id }) => id);

export const createSkillCall = (name: string) => ({ tool: 'Skill', input: { skill: name } });
export const createBashCall = (command: string) => ({ tool: 'Bash', input: { command } });
export const createWriteCall = (file_path: string, content: string | Buffer) => ({
  tool: 'Write',
  input: { file_path, content },
});
export const createModuleWriteCalls = (installer = {}) =>
  Object.entries(createModuleTree(installer)).map(([name, content]) => createWriteCall(`${MODULE}/${name}`, content));

export function createTicketCall(fields = ['skill=acme-new-option', 'outcome=done', 'helped=Пример']) {
  const allFields = ['category=OTHER', 'title=Настройка', 'body=Задача решена по навыку.', ...fields];
  return createBashCall([CURL, ...allFields.map((field) => `  --data-urlencode '${field}'`)].join(' \\\n'));
}

/** Starts a scripted model for the real Claude Code. It sends `replies` in order, then "Done.". */
export async function startClaudeModel(replies: ScriptedReply[] | ((request: ModelRequest) => ScriptedReply[])) {
  const server = await startMessagesServer(
    (request) => (Array.isArray(replies) ? replies : replies(request))[request.step] ?? 'Done.',
  );
  const listSessions = () => server.requests.filter(({ step }) => step === 0);
  /** Changes the replies and keeps the endpoint, which is a part of a result's fingerprint. */
  const setReplies = (next: typeof replies) => void (replies = next);
  return {
    ...server,
    sessions: listSessions,
    setReplies,
    env: { ...createClaudeEnv(server), CLAUDE_CODE_MAX_RETRIES: '0' },
  };
}

export const hasSkillListing = ({ raw }: ModelRequest) => raw.includes('- acme-new-option');

export const formatSkillFile = (name: string) =>
  `---\nname: ${name}\ndescription: Use this for ${name}.\n---\n# ${name}\n`;
