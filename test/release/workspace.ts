import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { createTestDirectory, writeTree } from '../support/files.js';
import { expectFields } from './fields.js';
import { fillPlaceholders, insertPlaceholders, type FixtureFiles, type PlaceholderValues } from './placeholders.js';
import { PACKAGE, readFixture, RECORDING } from './releases.js';

export const BARE_ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
/**
 * Matches the paths that are not stored as files: all of `.git` except bxshef's own directory, and any git index, which
 * caches this machine's inodes.
 */
const GIT_INTERNAL_PATH = /^\.git\/(?!belay\/)|belay\/(?:.*\/)?index$/;

/** A string is split at spaces. */
type Args = string | string[];

export type ReleaseWorkspace = ReturnType<typeof createWorkspace>;

export function readFileTree(directory: string): FixtureFiles {
  const names = readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .filter((name) => !GIT_INTERNAL_PATH.test(name) && statSync(path.join(directory, name)).isFile())
    .sort();
  return Object.fromEntries(names.map((name) => [name, readFileSync(path.join(directory, name), 'utf8')]));
}

/** Creates a directory with `files`, and helpers that run the CLI in it. The CLI inherits only PATH. */
export function createWorkspace(files: FixtureFiles, env = {}, release = RECORDING) {
  const directory = createTestDirectory(files);
  const placeholderValues = {
    dir: directory,
    dirInPhpJson: directory.replaceAll('/', '\\/'),
    package: PACKAGE,
    node: process.execPath,
  };
  const readFile = (name: string) => readFileSync(path.join(directory, name), 'utf8');
  const runGitRaw = (args: string[], input?: string | Buffer) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: directory,
      env: BARE_ENV,
      input,
      stdio: 'pipe',
    });
  const runGit = (...args: string[]) => String(runGitRaw(args)).trimEnd();
  const startCommand = (args: Args, extraEnv = {}) =>
    execa(process.execPath, [path.join(PACKAGE, 'bin/run.js'), ...(Array.isArray(args) ? args : args.split(' '))], {
      cwd: directory,
      env: { ...BARE_ENV, ...env, ...extraEnv },
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
    });
  /** Runs the CLI, expects the exit `status`, and returns stdout. */
  const runCommand = async (args: Args, status = 0, extraEnv = {}) => {
    const { exitCode, stdout, stderr } = await startCommand(args, extraEnv);
    expect(exitCode, `${args}\n${stdout}\n${stderr}`).toBe(status);
    return stdout;
  };
  return {
    dir: directory,
    placeholderValues,
    read: readFile,
    git: runGit,
    rawGit: runGitRaw,
    start: startCommand,
    run: runCommand,
    has: (name: string) => existsSync(path.join(directory, name)),
    write: (tree: FixtureFiles) => writeTree(directory, tree),
    edit(name: string, from: string, to: string) {
      expect(readFile(name)).toContain(from);
      writeTree(directory, { [name]: readFile(name).replace(from, () => to) });
    },
    commitAll() {
      runGit('init', '--quiet', '--template=', '--initial-branch=main');
      runGit('add', '--all');
      runGit('commit', '--quiet', '-m', 'Start');
    },
    /** Runs the CLI with `--format json`, and expects the result to have the released fields of `label`. */
    async json(label: string, args: Args, status = 0, extraEnv = {}) {
      const argumentList = Array.isArray(args) ? args : args.split(' ');
      const result = JSON.parse(await runCommand([...argumentList, '--format', 'json'], status, extraEnv));
      expect(result.version).toBe(1);
      expectFields(release, label, result);
      return result;
    },
    /** Returns the HTML that `bxshef report` writes. */
    async page(...flags: string[]) {
      const file = path.join(createTestDirectory(), 'report.html');
      await runCommand(['report', '--out', file, ...flags]);
      return readFileSync(file, 'utf8');
    },
  };
}

/**
 * Converts a workspace to a fixture. Every git object is kept, because an interrupted step refers to trees that no ref
 * reaches.
 */
export function packFixture(
  { dir: directory, placeholderValues, has, git: runGit, rawGit: runGitRaw }: ReleaseWorkspace,
  extraValues: PlaceholderValues = {},
) {
  const files = insertPlaceholders(readFileTree(directory), { ...placeholderValues, ...extraValues });
  if (!has('.git')) return { files };
  const objectIds = runGitRaw(['cat-file', '--batch-all-objects', '--batch-check=%(objectname)']);
  return {
    files,
    git: {
      head: runGit('symbolic-ref', 'HEAD'),
      refs: runGit('for-each-ref', '--format=%(refname) %(objectname)').split('\n'),
      objects: runGitRaw(['pack-objects', '--quiet', '--stdout'], objectIds).toString('base64'),
    },
  };
}

export function unpackFixture(release: string, name: string, env = {}, extraValues: PlaceholderValues = {}) {
  const fixture = readFixture(release, name);
  const workspace = createWorkspace({}, env, release);
  if (fixture.git) {
    const { head, refs, objects } = fixture.git;
    workspace.git('init', '--quiet', '--template=');
    workspace.rawGit(['unpack-objects', '-q'], Buffer.from(objects, 'base64'));
    workspace.rawGit(['update-ref', '--stdin'], refs.map((ref) => `create ${ref}\n`).join(''));
    workspace.git('symbolic-ref', 'HEAD', head);
    workspace.git('read-tree', 'HEAD');
  }
  workspace.write(fillPlaceholders(fixture.files, { ...workspace.placeholderValues, ...extraValues }));
  return { ...workspace, fixture };
}
