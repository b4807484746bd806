import { hash } from 'node:crypto';
import path from 'node:path';
import type { GitView } from '../../../core/git-view.js';
import type { TaskFile } from '../../tasks/types.js';
import { listChangedPaths, overlayFiles, readFiles, type Files } from '../../files/files.js';
import type { InstalledViews } from '../../workspace/installed-views.js';
import { listParentPaths } from '../../files/paths.js';
import { readLimitedFile } from '../../files/read-directory.js';
import { isContentVisible } from '../../workspace/visibility.js';
import { TOOL_PATH } from '../../workspace/exclusions.js';
import type { Workspace } from '../../target.js';
import { createStartIgnoreMatcher } from './changes.js';
import { findPythonRequirements, findUninstalledPackages } from './dependencies.js';
import { listToolCaches, type SetupCache } from './setup.js';
import { readAuthorTree, readProjectTree } from './tree.js';

/** Where package managers and other clients store a login. */
const CREDENTIAL_FILE =
  /(^|\/)(\.env[^/]*|\.npmrc|\.yarnrc(\.yml)?|auth\.json|\.netrc|\.pypirc|pip\.conf|\.git-credentials)$/;

/**
 * The files and mounts that a task's solver and checks get in addition to the solution. It holds paths but no contents,
 * because a run keeps one for every start.
 */
export interface TaskEnvironment extends Pick<Workspace, 'directories' | 'readOnly' | 'scratch'> {
  /** The directory with the set-up command's result. */
  setUpDirectory: string | undefined;
  /** The files of the set-up that a solver gets, each with the hash of the author's version if there is one. */
  generatedFiles: Map<string, string | undefined>;
  /** The files of the set-up that only the checks get. */
  generatedForChecks: string[];
  /** The author's files that only the checks get, as a map from name to path on disk. */
  checkOnlyPaths: Map<string, string>;
  /** The author's files that match an ignore rule, and are visible because git tracks them. */
  trackedDespiteRules: Set<string>;
  /** Each start directory's repository may have ignore rules outside the start. */
  gitViews: GitView[];
  externalLinks: string[];
  uninstalledPackages: Set<string>;
  pythonRequirements: Set<string>;
}

interface EnvironmentSources {
  file: TaskFile;
  startDirectories: readonly string[];
  /** Keyed by workspace path. */
  libraries: Record<string, string>;
  setUp: SetupCache | undefined;
  views: InstalledViews;
}

/**
 * Builds the environment, running the set-up if there is one. The set-up sees only the author's directories, so a
 * solver's code never runs with network access.
 */
export async function createTaskEnvironment(sources: EnvironmentSources): Promise<TaskEnvironment> {
  const { file, startDirectories, libraries, setUp, views } = sources;
  const trees = startDirectories.map((directory) => readAuthorTree(directory, file));
  const before = overlayFiles(trees.map(({ files }) => files));
  const checkOnlyPaths = new Map(trees.flatMap((tree) => [...tree.checkOnlyPaths]));
  const authorTree = {
    files: overlayFiles([readPaths(checkOnlyPaths), before]),
    emptyDirectories: [...new Set(trees.flatMap((tree) => tree.emptyDirectories))],
    installations: trees.flatMap((tree) => tree.installations),
  };
  const setUpDirectory = await setUp?.prepare(authorTree, libraries);
  const {
    files: after,
    emptyDirectories,
    installations,
  } = setUpDirectory ? readProjectTree(setUpDirectory) : authorTree;
  const projectRoot = setUpDirectory && startDirectories[0];
  const installed = Object.fromEntries(
    installations.map((installation) => [
      installation.name,
      views.getView({ ...installation, projectRoot: projectRoot ?? installation.projectRoot }),
    ]),
  );

  const gitViews = trees.map(({ git }) => git);
  const matchesStartRules = createStartIgnoreMatcher(before);
  const isIgnored = (name: string): boolean =>
    matchesStartRules(name) || gitViews.some((git) => git.matchesRules(name, false));
  const generated = listChangedPaths(authorTree.files, after).filter((name) => after.has(name));
  const isAnswer = setUpDirectory ? createAnswerMatcher(after) : () => false;
  const isVisibleToSolver = (name: string): boolean =>
    !CREDENTIAL_FILE.test(name) && (before.has(name) || !isIgnored(name));
  const usableGenerated = generated.filter((name) => !isAnswer(name));
  return {
    directories: [...emptyDirectories, ...usableGenerated.filter((name) => name.includes('/')).map(path.posix.dirname)],
    readOnly: { ...installed, ...libraries },
    scratch: Object.entries(installed).flatMap(([name, view]) =>
      listToolCaches(view).map((cache) => `${name}/${cache}`),
    ),
    setUpDirectory,
    generatedFiles: new Map(
      usableGenerated.filter(isVisibleToSolver).map((name) => [name, hashContent(before.get(name))]),
    ),
    generatedForChecks: usableGenerated.filter((name) => !isVisibleToSolver(name)),
    checkOnlyPaths,
    trackedDespiteRules: new Set(
      [...before.keys()].filter((name) => isIgnored(name) && gitViews.some((git) => git.isTracked(name))),
    ),
    gitViews,
    externalLinks: trees.flatMap((tree) => tree.externalLinks),
    uninstalledPackages: findUninstalledPackages(before, installed.node_modules),
    pythonRequirements: findPythonRequirements(before),
  };
}

/** Returns `start` with the set-up's files added, except those that an earlier task's solver changed. */
export function addGeneratedFiles({ setUpDirectory, generatedFiles }: TaskEnvironment, start: Files): Files {
  const unmodified = [...generatedFiles].filter(([name, original]) => hashContent(start.get(name)) === original);
  return overlayFiles([
    start,
    readGenerated(
      setUpDirectory,
      unmodified.map(([name]) => name),
    ),
  ]);
}

export function readCheckOnlyFiles({ setUpDirectory, generatedForChecks, checkOnlyPaths }: TaskEnvironment): Files {
  return overlayFiles([readPaths(checkOnlyPaths), readGenerated(setUpDirectory, generatedForChecks)]);
}

/** Matches skills and task answers, since a set-up may install skills or unpack a package that contains the tasks. */
function createAnswerMatcher(files: Files): (name: string) => boolean {
  return (name) =>
    !isContentVisible(name, files.get(name)!) ||
    [name, ...listParentPaths(name)].some((ancestor) => TOOL_PATH.test(ancestor) || files.has(`${ancestor}/SKILL.md`));
}

function readGenerated(setUpDirectory: string | undefined, names: readonly string[]): Files {
  if (!setUpDirectory || names.length === 0) return new Map();
  const included = new Set([...names, ...names.flatMap(listParentPaths)]);
  return readFiles(setUpDirectory, (name) => included.has(name), { keepsLinks: true });
}

function readPaths(pathsByName: ReadonlyMap<string, string>): Files {
  return new Map([...pathsByName].map(([name, file]) => [name, readLimitedFile(file)]));
}

function hashContent(content: Buffer | undefined): string | undefined {
  return content && hash('sha256', content);
}
