import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createGlobMatcher, createIgnoreMatcher } from '../../src/core/glob.js';

const DIRECTORIES = ['', 'src/', 'src/build/', 'src/config/', 'app/(shop)/', 'app/(shop)/cart/', 'a+b/', 'Ёж/', '[x]/'];
const NAMES = ['a.js', 'b.json', 'A.JS', '.env', '!x', '#x', 'a|b', 'a b', '@(a).js', '$x^.js'];
const PATHS = DIRECTORIES.flatMap((directory) => NAMES.map((name) => directory + name)).sort();

function createRepository() {
  const cwd = mkdtempSync(path.join(tmpdir(), 'glob-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const writeFile = (name: string, text: string) => {
    mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    writeFileSync(path.join(cwd, name), text);
  };
  const runGit = (...args: string[]) =>
    execFileSync('git', args, { cwd, encoding: 'utf8', env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' } });
  const listFiles = (...args: string[]) => {
    const listedNames = new Set(runGit('ls-files', '-z', '--others', ...args).split('\0'));
    return PATHS.filter((name) => listedNames.has(name));
  };
  runGit('init', '--quiet', '--initial-branch=main');
  for (const name of PATHS) writeFile(name, '');
  return { write: writeFile, listFiles };
}

describe('createGlobMatcher', () => {
  it.each([
    ...['.', 'src', '*.js', '**/*.js', 'src/**', 'src/*/a.js', 'src/**/b.json', '**/?.js', '**/[ab].js*', '[!ab].JS'],
    ...['app/(shop)/**', 'app/(shop)/**/a.js', 'a+b/*', '**/a|b', '**/@(a).js', '**/$x^.*', '!x', '#x', '**/a b'],
    ...['Ёж/*', '**/.e*', '[x]/a.js', '\\[x\\]/*', '[[:upper:]].JS'],
  ])('matches the paths that git matches for %s', (glob) => {
    const expected = createRepository().listFiles('--', `:(glob)${glob}`);
    expect(expected).not.toEqual([]);
    expect(PATHS.filter(createGlobMatcher([glob]))).toEqual(expected);
  });

  it('expands braces, matches brackets literally too, and matches the contents of a directory', () => {
    expect(PATHS.filter(createGlobMatcher(['src/{a.js,{build,config}/b.*}']))).toEqual([
      'src/a.js',
      'src/build/b.json',
      'src/config/b.json',
    ]);
    expect(PATHS.filter(createGlobMatcher(['[x]/*.json']))).toEqual(['[x]/b.json']);
    expect(createGlobMatcher(['app/*'])('app/(shop)/cart/a.js')).toBe(true);
  });
});

describe('createIgnoreMatcher', () => {
  it.each<Record<string, string>>([
    { '': '*.json\n', 'src/config': '!b.json\n' },
    { '': 'build/\nconfig/\n', src: '!build/\n', 'src/config': '!a.js\n' },
    { src: '/a.js\r\nconfig/b.json\r\n# a b\r\n\r\n\\#x\r\n\\!x\r\n' },
    { '': '*\n!*/\n!*.js\n', 'app/(shop)': 'a.js  \n', '[x]': '!.env' },
    { src: '*\n!config\n', app: '**/cart/**\n!a b\n/\n!\n' },
  ])('ignores the paths that git ignores for %j', (ignoreFiles) => {
    const { write: writeFile, listFiles } = createRepository();
    for (const [directory, text] of Object.entries(ignoreFiles)) writeFile(path.join(directory, '.gitignore'), text);
    const expected = listFiles('--ignored', '--exclude-standard');
    expect(expected).not.toEqual([]);
    expect(PATHS.filter(createIgnoreMatcher(Object.entries(ignoreFiles)))).toEqual(expected);
  });
});
