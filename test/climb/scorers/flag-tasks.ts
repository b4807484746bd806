import { rmSync } from 'node:fs';
import { PREAMBLE, createSkillCall, createTicketCall, createModuleWriteCalls } from '../../support/stand.js';
import type { ModelRequest } from '../../support/model-server.js';
import { createDamagedExample } from '../damaged-example.js';

export const OPTION_FILE = 'skills/acme-new-option/SKILL.md';
export const SKILL_HINT = 'Флаг читает только isOn().';
export const PHRASES = { 1: 'Add a switch for the mailing.', 2: 'Let the admin turn logging off.' };
const TASKS = Object.entries(PHRASES).map(
  ([id, phrase]) =>
    `## ${id}. A flag\nPhrase: ${phrase}\nExpected skill: \`acme-new-option\`\n` +
    '- [ ] SECRET-ITEM <!-- check: file lib/Flag.php -->\n- [ ] the code reads well\n',
);

/** Scripts a solver that calls a nonexistent method, unless the loaded skill contains `SKILL_HINT`. */
export function solveFlagTask({ raw }: ModelRequest) {
  const method = raw.includes(SKILL_HINT) ? 'isOn' : 'getBool';
  const files = { 'lib/Flag.php': `<?php (new Acme\\Lib\\Config\\Settings('acme.demo'))->${method}('flag');` };
  return [createSkillCall('acme-new-option'), ...createModuleWriteCalls({ files }), createTicketCall()];
}

export function createExampleWithTasks() {
  return createDamagedExample(({ path, write }) => {
    rmSync(path('TASKS.md'));
    write({ 'TASKS.md': PREAMBLE + TASKS.join('\n'), 'solutions/1/a.php': 'SECRET-SOLUTION' });
  });
}
