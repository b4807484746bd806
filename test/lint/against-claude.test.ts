import { existsSync, renameSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { findClaudeBinary, createClaudeEnv } from '../support/claude.js';
import { createTestDirectory, type FileTree } from '../support/files.js';
import { startMessagesServer } from '../support/model-server.js';
import { lintDirectory, createSkillFileTree } from '../support/skills.js';

// Several rules predict what Claude Code does with a skill. These tests verify the predictions against the real
// executable.

function createClaudeWorkspace(tree: FileTree) {
  const directory = createTestDirectory(tree);
  mkdirSync(path.join(directory, '.claude'));
  renameSync(path.join(directory, 'skills'), path.join(directory, '.claude/skills'));
  return directory;
}

/** Runs Claude Code with `prompt` in `directory`, and returns the text of the messages in its first request. */
async function captureModelInput(directory: string, prompt: string, flags: string[] = []) {
  const server = await startMessagesServer(() => 'ok');
  await execa(findClaudeBinary(), ['-p', '--setting-sources', 'project', '--strict-mcp-config', ...flags], {
    cwd: directory,
    env: { ...createClaudeEnv(server), PATH: '/usr/bin:/bin' },
    extendEnv: false,
    input: prompt,
  });
  const texts = server.requests[0].body.messages.flatMap(({ content }) =>
    typeof content === 'string' ? content : content.map((block) => block.text),
  );
  return texts.join('\n');
}

test('listing-budget names the skills whose descriptions Claude Code truncates, and the length', async () => {
  const names = Array.from({ length: 40 }, (_, index) => `acme-s${String(index).padStart(2, '0')}`);
  const getDescriptionLength = (index: number) => [90, 1000, 400, 700, 1020][index % 5];
  const files = names.map((name, index) =>
    createSkillFileTree(name, { description: 'я'.repeat(getDescriptionLength(index)) }),
  );
  const directory = createClaudeWorkspace(Object.assign({}, ...files));

  const modelInput = await captureModelInput(directory, 'hello');
  const { findings } = await lintDirectory(directory);

  const truncated = [...modelInput.matchAll(/^- (acme-s\d+): (я+…)$/gm)];
  expect(truncated.length).toBeGreaterThan(10);
  const aboutClaude = findings.filter(({ rule, message }) => rule === 'listing-budget' && message.startsWith('Claude'));
  expect(aboutClaude.map(({ skill }) => skill)).toEqual(truncated.map(([, name]) => name));
  expect(aboutClaude[0].message).toContain(`at ${truncated[0][2].length} characters`);
});

test('Claude Code loses the text that description-altered reports, and none after --fix', async () => {
  const descriptions = {
    'acme-hash': ['Fix issue #12 now', 'Fix issue #12 now'],
    'acme-dashes': ['before --- after', 'before --- after'],
    'acme-quoted-dashes': ['"before ---- after"', 'before ---- after'],
    'acme-escape': [String.raw`"Use Bitrix\Loader"`, String.raw`Use Bitrix\Loader`],
  };
  const files = Object.entries(descriptions).map(([name, [description]]) => createSkillFileTree(name, { description }));
  const directory = createClaudeWorkspace(Object.assign({}, ...files));
  const listIntactSkills = (modelInput: string) =>
    Object.entries(descriptions).flatMap(([name, [, text]]) =>
      modelInput.includes(`- ${name}: ${text}\n`) ? name : [],
    );

  expect(listIntactSkills(await captureModelInput(directory, 'hello'))).toEqual([]);
  expect((await lintDirectory(directory, { preset: 'spec' })).errors).toBe(4);
  expect((await lintDirectory(directory, { preset: 'spec', fix: true })).findings).toEqual([]);
  expect(listIntactSkills(await captureModelInput(directory, 'hello'))).toEqual(Object.keys(descriptions));
});

test('argument-placeholder marks the lines that Claude Code changes', async () => {
  const lines = ["a '$1' a", 'b $0 b', 'c $arResult c', 'd $1x d', 'e ${1} e', String.raw`f \$1 f`, 'g $ 1 g'];
  const directory = createClaudeWorkspace(createSkillFileTree('acme-args', { body: lines.join('\n') }));

  const modelInput = await captureModelInput(directory, '/acme-args first second');
  const { findings } = await lintDirectory(directory);

  const changed = lines.filter((line) => new RegExp(`^${line[0]} .*(first|second)`, 'm').test(modelInput));
  expect(changed.length).toBeGreaterThan(0);
  expect(findings.map(({ sourceLine }) => sourceLine)).toEqual(changed);
});

test('inline-shell marks the commands that Claude Code runs', async () => {
  const samples = {
    a: '!`touch a`',
    b: 'then !`touch b`',
    c: 'wow!`touch c`',
    d: '```!\ntouch d\n```',
    e: '`!touch e`',
  };
  const directory = createClaudeWorkspace(
    createSkillFileTree('acme-shell', { body: Object.values(samples).join('\n\n') }),
  );

  await captureModelInput(directory, '/acme-shell', ['--permission-mode', 'acceptEdits']);
  const { findings } = await lintDirectory(directory);

  const executedSamples = Object.entries(samples).filter(([file]) => existsSync(path.join(directory, file)));
  expect(executedSamples.length).toBeGreaterThan(0);
  expect(findings.map(({ sourceLine }) => sourceLine)).toEqual(
    executedSamples.map(([, sample]) => sample.split('\n')[0]),
  );
});
