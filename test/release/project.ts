import { createClaudeEnv } from '../support/claude.js';
import {
  startMessagesServer,
  startOpenAiServer,
  type ModelRequest,
  type ScriptedReply,
} from '../support/model-server.js';

/**
 * The keyword that a skill's description must contain to be selected for its phrases. Initially only acme-mail has it.
 */
const CUES = { 'acme-mail': 'letter', 'acme-cron': 'nightly', 'acme-price': 'pricelist' };
const OCCASIONS = ['for the shop', 'для склада', 'before the audit', 'when a deal closes', 'in the branch', 'at last'];

export const getSkillPath = (name: string) => `skills/${name}/SKILL.md`;
export const PHRASE_COUNT = Object.keys(CUES).length * OCCASIONS.length;

function createSkill(name: string, topic: string) {
  const description = `Helps with ${topic} in a portal module. Use when the user asks for such work. Not for page layout.`;
  const phrases = OCCASIONS.map((occasion) => ({ input: `Add a ${CUES[name]} thing ${occasion}`, expected: name }));
  return {
    [getSkillPath(name)]:
      `---\nname: ${name}\ndescription: ${description}\n---\n\n# Навык\n\nCall \`Acme\\Lib\\Clock::now()\`.\n`,
    [`skills/${name}/evals/selection.json`]: JSON.stringify(phrases),
  };
}

export const SKILLS = {
  '.bxshef.json': JSON.stringify({ version: 1, dir: 'skills', code: 'lib/acme.lib', prefix: 'acme' }),
  ...createSkill('acme-mail', 'each letter'),
  ...createSkill('acme-cron', 'chores'),
  ...createSkill('acme-price', 'goods'),
  ...createModuleFiles('lib/acme.lib', 'acme.lib'),
  'lib/acme.lib/lib/Clock.php': '<?php namespace Acme\\Lib; class Clock { public static function now() {} }',
};

export function createModuleFiles(directory: string, id: string, { install = '', uninstall = '' } = {}) {
  return {
    [`${directory}/include.php`]: '<?php\n',
    [`${directory}/install/index.php`]: `<?php
class ${id.replace('.', '_')} extends CModule {
  public $MODULE_ID = '${id}';
  function DoInstall() { IsModuleInstalled("${id}") || RegisterModule("${id}"); ${install} }
  function DoUninstall() { ${uninstall} UnRegisterModule("${id}"); }
}
`,
  };
}

export function pickByCue({ input, tools }: ModelRequest): ScriptedReply {
  const cue = Object.values(CUES).find((word) => input.includes(word));
  const tool = tools.find(({ description }) => description.includes(cue));
  return tool ? { tool: tool.name } : 'No skill fits.';
}

export const startSelectorServer = () => startOpenAiServer(pickByCue);

export const PREAMBLE = '> Put the code in local/modules/acme.demo. The task:\n\n';

/**
 * Starts a scripted model for the real Claude Code. It invokes acme-mail, writes a module with the files from
 * `getFiles`, and sends a ticket.
 */
export async function startSolverServer(getFiles: (request: ModelRequest) => Record<string, string>) {
  const ticket = ['category=DOCS', 'title=Письмо', 'body=Solved by the skill.', 'skill=acme-mail', 'outcome=partial'];
  const sendCommand = `curl -sS -m 30 -X POST http://127.0.0.1:8787/feedback ${ticket.map((field) => `--data-urlencode '${field}'`).join(' ')}`;
  const server = await startMessagesServer((request) => {
    const directory = 'local/modules/acme.demo';
    const extraFiles = Object.entries(getFiles(request)).map(([name, text]) => [`${directory}/${name}`, text]);
    const files = Object.entries({ ...createModuleFiles(directory, 'acme.demo'), ...Object.fromEntries(extraFiles) });
    const writes = files.map(([file_path, content]) => ({ tool: 'Write', input: { file_path, content } }));
    const withSkill = [
      { tool: 'Skill', input: { skill: 'acme-mail' } },
      ...writes,
      { tool: 'Bash', input: { command: sendCommand } },
    ];
    return (request.raw.includes('- acme-mail') ? withSkill : writes)[request.step] ?? 'Done.';
  });
  return { requests: server.requests, env: createClaudeEnv(server) };
}
