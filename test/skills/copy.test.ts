import { lstatSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { copySkills } from '../../src/skills/copy.js';
import { readSkillSet } from '../../src/skills/skill-set.js';
import { createTestDirectory } from '../support/files.js';
import { createPhraseFileTree, createSkillFileTree } from '../support/skills.js';

test('a copy has regular files instead of symlinks, and no symlink exposes evals/', () => {
  const directory = createTestDirectory({
    ...createSkillFileTree('acme-a'),
    ...createPhraseFileTree('acme-a', []),
    'common/notes.md': '',
    'TASKS.md': '',
  });
  const createSymlink = (target: string, name: string) =>
    symlinkSync(target, path.join(directory, 'skills/acme-a', name));
  createSymlink('../../common', 'common');
  createSymlink('evals/selection.json', 'answers.json');
  createSymlink('../..', 'project');
  createSymlink('.', 'self');
  createSymlink('gone', 'broken');
  const target = createTestDirectory();

  copySkills(readSkillSet(path.join(directory, 'skills')).skills, target);

  expect(readdirSync(target, { recursive: true }).sort()).toEqual([
    'acme-a',
    'acme-a/SKILL.md',
    'acme-a/common',
    'acme-a/common/notes.md',
  ]);
  expect(lstatSync(path.join(target, 'acme-a/common')).isDirectory()).toBe(true);
});
