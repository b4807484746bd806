import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { formatSkillText } from '../support/skills.js';

const INVOICE = 'Print an invoice for a customer, with taxes, totals and bank details. Not for refunds.';
const PARCEL = 'Track a parcel in delivery, from the warehouse to the door of a recipient. Not for returns.';

function createSkill(directory: string, description: string, phrases: Record<string, string> = {}) {
  const entries = Object.entries(phrases).map(([input, expected]) => ({ input, expected }));
  return {
    [`${directory}/SKILL.md`]: formatSkillText(directory.split('/').at(-1)!, { description }),
    ...(entries.length > 0 && { [`${directory}/evals/selection.json`]: JSON.stringify(entries) }),
  };
}

const runOffline = (command: string, cwd: string, ...flags: string[]) =>
  runCli([command, '--provider', 'offline', '--format', 'json', ...flags], { cwd });

test('check evaluates the packages of a monorepo together, and a phrase may expect a skill of another', async () => {
  const cwd = createTestDirectory({
    ...createSkill('apps/billing/skills/invoice', INVOICE, {
      'print an invoice': 'invoice',
      'track a parcel': 'parcel',
    }),
    ...createSkill('apps/delivery/skills/parcel', PARCEL, { 'where is the parcel': 'parcel' }),
  });
  const { status, json } = await runOffline('check', cwd);
  expect([status, json().lint.skills, json().eval.hits]).toEqual([0, 2, 3]);
});

test('copies of a skill are offered once, with each distinct phrase once', async () => {
  const cwd = createTestDirectory({
    ...createSkill('.agents/skills/invoice', INVOICE, { 'print an invoice': 'invoice' }),
    ...createSkill('.claude/skills/invoice', INVOICE, { 'print an invoice': 'invoice', 'feed the cat now': 'invoice' }),
  });
  const { status, json } = await runOffline('eval', cwd);
  expect(json().cases.map(({ input }: { input: string }) => input)).toEqual(['print an invoice', 'feed the cat now']);
  expect([status, json().skills.length]).toEqual([1, 1]);
});

test('an outdated installed copy is reported, and its source is offered', async () => {
  const cwd = createTestDirectory({
    ...createSkill('packages/billing/skills/invoice', INVOICE, { 'print an invoice': 'invoice' }),
    ...createSkill('.claude/skills/invoice', PARCEL),
  });
  const { status, stdout, stderr } = await runCli(['eval', '--provider', 'offline'], { cwd });
  expect(status).toBe(0);
  expect(stdout + stderr).toMatch(/\.claude\/skills\/invoice.*an installed copy/);
});

test('different skills with the same name are rejected until --dir selects a set', async () => {
  const cwd = createTestDirectory({
    ...createSkill('a/skills/main', INVOICE, { 'print an invoice': 'main' }),
    ...createSkill('b/skills/main', PARCEL, { 'track a parcel': 'main' }),
  });
  const { status, stderr } = await runOffline('eval', cwd);
  expect(status).toBe(2);
  expect(stderr).toContain('a/skills/main/SKILL.md and b/skills/main/SKILL.md are different skills');
  expect((await runOffline('eval', cwd, '--dir', 'b/skills')).status).toBe(0);
});

test('eval lists the skills that the search skipped', async () => {
  const cwd = createTestDirectory({
    ...createSkill('skills/invoice', INVOICE, { 'print an invoice': 'invoice' }),
    ...createSkill('examples/skills/parcel', PARCEL),
  });
  expect((await runOffline('eval', cwd)).json().notOffered).toMatchObject([{ name: 'examples/skills/parcel' }]);
});
