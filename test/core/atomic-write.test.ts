import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { writeFileAtomic } from '../../src/core/atomic-write.js';
import { BIN } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { canRunSuite } from '../support/system.js';

test('a file keeps its mode, and a symlink keeps its target', () => {
  const directory = createTestDirectory({ file: 'old' });
  const [file, link] = ['file', 'link'].map((name) => path.join(directory, name));
  chmodSync(file, 0o667);
  symlinkSync('file', link);
  writeFileAtomic(link, 'new');
  expect({
    content: readFileSync(file, 'utf8'),
    mode: statSync(file).mode & 0o777,
    isLink: lstatSync(link).isSymbolicLink(),
    entries: readdirSync(directory),
  }).toEqual({ content: 'new', mode: 0o667, isLink: true, entries: ['file', 'link'] });
});

test.runIf(canRunSuite('sandbox'))(
  'a write that only partly fits on the disk fails, and keeps the original',
  async () => {
    const skill = `---\nname: acme-a\ndescription: A: b\n---\n${'A line of text.\n'.repeat(40_000)}`;
    const source = createTestDirectory({ 'skills/acme-a/SKILL.md': skill });
    const disk = createTestDirectory();
    const script = `cp -r "$0/skills" . && "$1" "$2" lint --fix; echo $?; ls -A skills/acme-a; diff -r "$0/skills" skills`;
    const mounts = ['--dev-bind', '/', '/', '--size', String(1024 * 1024), '--tmpfs', disk, '--chdir', disk];
    const { stdout, stderr } = await execa('bwrap', [...mounts, 'sh', '-c', script, source, process.execPath, BIN]);
    expect({ stdout, stderr }).toEqual({ stdout: '2\nSKILL.md', stderr: expect.stringContaining('ENOSPC') });
  },
);
