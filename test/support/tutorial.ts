import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { ROOT, createTestDirectory } from './files.js';

const AUTHOR = { NAME: 'Reader', EMAIL: 'reader@example.com' };
const GIT_IDENTITY_VARIABLES = Object.entries(AUTHOR).flatMap(([key, value]) =>
  ['AUTHOR', 'COMMITTER'].map((role) => [`GIT_${role}_${key}`, value]),
);

/**
 * Runs the tutorial in `page`: executes each `sh` block, applies each `diff` block, and expects each line of a `text`
 * block in the latest output. Returns the exit statuses and the combined output.
 */
export async function followTutorial(page: string, env: Record<string, string>) {
  const home = createTestDirectory();
  const cwd = path.join(home, 'tutorial');
  const options = {
    env: { HOME: home, ...Object.fromEntries(GIT_IDENTITY_VARIABLES), ...env },
    extendEnv: false,
    reject: false,
    all: true,
  };
  const statuses = [];
  const printed = [];
  for (const [, kind, body] of readFileSync(path.join(ROOT, page), 'utf8').matchAll(/^```(\w+)\n(.*?)\n```/gms)) {
    if (kind === 'sh') {
      const { exitCode, all } = await execa('sh', ['-ec', body], { ...options, cwd: statuses.length ? cwd : home });
      statuses.push(exitCode);
      printed.push(all);
    }
    if (kind === 'diff') applyEdit(cwd, body.split('\n'));
    if (kind === 'text') for (const line of body.split('\n')) expect(printed.at(-1)).toContain(line);
  }
  return { cwd, statuses, printed: printed.join('\n') };
}

function applyEdit(cwd: string, [header, ...lines]: string[]) {
  const file = path.join(cwd, header.replace('--- ', ''));
  const joinLinesWithout = (marker: string) =>
    lines.flatMap((line) => (line.startsWith(marker) ? [] : [line.slice(1)])).join('\n');
  const text = readFileSync(file, 'utf8');
  expect(text).toContain(joinLinesWithout('+'));
  writeFileSync(
    file,
    text.replace(joinLinesWithout('+'), () => joinLinesWithout('-')),
  );
}
