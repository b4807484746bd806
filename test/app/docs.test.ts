import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../support/files.js';

const readProjectFile = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');
const listMarkdownFiles = (directory: string) =>
  readdirSync(path.join(ROOT, directory)).flatMap((name) => (name.endsWith('.md') ? path.join(directory, name) : []));
const PAGES = ['.', 'docs', 'feedback'].flatMap(listMarkdownFiles);

test('the generated page and schema are up to date', async () => {
  expect(await execa('node', ['scripts/generate-docs.ts', '--check'], { cwd: ROOT, reject: false })).toMatchObject({
    stderr: '',
    exitCode: 0,
  });
});

test('every link between pages leads to a file and a heading', () => {
  const listAnchors = (file: string) =>
    [...readProjectFile(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\d -]/gu, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [
      ...readProjectFile(page)
        .replace(/```.*?```|`[^`\n]*`/gs, '')
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
    ]
      .filter(([, target, anchor]) => {
        const file = target ? path.join(path.dirname(page), target) : page;
        return !existsSync(path.join(ROOT, file)) || (anchor && !listAnchors(file).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the README lists every page', () => {
  expect(listMarkdownFiles('docs').filter((page) => !readProjectFile('README.md').includes(`](${page})`))).toEqual([]);
});

test('every command shown in a page exists, with the flags that it is given', () => {
  const { commands } = JSON.parse(readProjectFile('oclif.manifest.json'));
  const unknown = PAGES.flatMap((page) =>
    [
      ...readProjectFile(page)
        .replaceAll('\\\n', ' ')
        .matchAll(/(?:^|`)bxshef ([a-z]+)(?: ([a-z]+))?([^`\n#|]*)/gm),
    ].flatMap(([commandLine, topic, name, rest]) => {
      const command = commands[`${topic}:${name}`] ?? commands[topic];
      const flags = rest.replace(/"[^"]*"|'[^']*'/g, '').match(/(?<= --)[a-z-]+/g) ?? [];
      const isSentence = /^bxshef (?:tells|uses|tries)\b/.test(commandLine);
      const exists = command ? flags.every((flag) => flag === 'help' || flag in command.flags) : isSentence;
      return exists ? [] : `${page}: ${commandLine}`;
    }),
  );
  expect(unknown).toEqual([]);
});

test("the README's sample output is what npm start prints", async () => {
  const [, sample] = /^```text\n(.*?)\n```/ms.exec(readProjectFile('README.md'))!;
  const { stdout } = await execa('npm', ['start', '--silent'], {
    cwd: ROOT,
    env: { PATH: process.env.PATH },
    extendEnv: false,
  });
  expect(stdout).toContain(sample);
});
