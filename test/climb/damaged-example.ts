import { cpSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { replaceDescription } from '../../src/climb/scorers/skills/description.js';
import { readHoldoutCases, readSkillsConfig } from '../../src/climb/scorers/skills/config.js';
import { openCheckout, ENV } from './scratch-repository.js';
import { runCli } from '../support/cli.js';
import { ROOT, createTestDirectory, writeTree } from '../support/files.js';
import { startOpenAiServer, type ModelRequest, type ModelScript, type ScriptedReply } from '../support/model-server.js';

export const AGENT = 'acme-new-agent';
export const AGENT_FILE = `skills/${AGENT}/SKILL.md`;
export const VAGUE_DESCRIPTION =
  'Вспомогательные приёмы для модуля Битрикса, которые иногда бывают полезны в повседневной работе. Не для вёрстки.';
export const FIXED_DESCRIPTION =
  'Создать агента Битрикса — фоновую задачу, которая повторяется по расписанию: ночью, ежечасно, периодически. Не для событий.';

/** For each skill, the keyword that a description must contain for the scripted model to pick it. */
const KEYWORDS = {
  [AGENT]: 'фонов',
  'acme-new-handler': 'обработчик',
  'acme-new-import': 'CSV',
  'acme-new-option': 'настройку',
  'acme-lib-installer': 'установщик',
  'acme-feedback': 'отзыв о навыке',
};

const SKILLS = path.join(ROOT, 'example/skills');
const PHRASES = readdirSync(SKILLS).flatMap((skill) =>
  JSON.parse(readFileSync(path.join(SKILLS, skill, 'evals/selection.json'), 'utf8')),
);

export const getExpectedSkills = (input: string): string[] =>
  [PHRASES.find((phrase) => phrase.input === input)?.expected].flat();

/** Picks the first offered skill whose description contains the phrase's keyword, regardless of its name. */
export function pickByDescription({ input, tools }: ModelRequest): ScriptedReply {
  const keywords = getExpectedSkills(input).flatMap((skill) => KEYWORDS[skill] ?? []);
  const tool = tools.find(({ description }) => keywords.some((keyword) => description.includes(keyword)));
  return tool ? { tool: tool.name, input: {} } : 'No skill fits.';
}

/** Creates a git repository from example/, with an uninformative description for the agent skill. */
export function createDamagedExample(change: (repo: ReturnType<typeof openCheckout>) => void = () => {}) {
  const repo = openCheckout(path.join(createTestDirectory(), "the author's skills"));
  cpSync(path.join(ROOT, 'example'), repo.dir, { recursive: true });
  repo.write({ [AGENT_FILE]: replaceDescription(repo.read(AGENT_FILE), VAGUE_DESCRIPTION) });
  change(repo);
  repo.git('init', '--quiet', '--template=', '--initial-branch=main');
  repo.commit({}, 'Start');
  return {
    ...repo,
    climb: (env: Record<string, string>, ...args: string[]) =>
      runCli(['climb', ...args], { cwd: repo.dir, env: { ...ENV, ...env } }),
    training: () => readSkillsConfig(repo.path('.belay/skills')).phrases.map(({ input }) => input),
    heldOut: () => readHoldoutCases(repo.path('.belay/skills')).phrases.map(({ input }) => input),
    steps: (name = 'skills') =>
      JSON.parse(repo.read(`.belay/${name}/state.json`)).log.filter(({ kind }) => kind === 'step'),
  };
}

/** Starts one server for both roles: a request with tools goes to `pick`, and any other to `propose`. */
export async function startScriptedModel(
  propose: (turn: number, request: ModelRequest) => ScriptedReply,
  pick: ModelScript = pickByDescription,
) {
  const proposals: ModelRequest[] = [];
  const server = await startOpenAiServer((request) =>
    request.tools.length > 0 ? pick(request) : propose(proposals.push(request) - 1, request),
  );
  return { ...server, proposals };
}

/** Returns a `--proposer` command that writes the next of `trees` at each step. */
export function createScriptedProposer(trees: Record<string, string>[]) {
  const directory = createTestDirectory();
  trees.forEach((tree, index) => writeTree(path.join(directory, String(index + 1)), tree));
  return `cp -R "${directory}/$BXSHEF_CLIMB_STEP/." . && echo "Edit $BXSHEF_CLIMB_STEP"`;
}
