import path from 'node:path';
import { TempDirectory } from '../../core/temp-directory.js';
import { copySkills } from '../../skills/copy.js';
import type { SkillSet } from '../../skills/types.js';
import type { TargetLibrary } from '../target.js';
import type { TaskFile } from '../tasks/types.js';
import { overlayFiles, prefixPaths, readFiles, type Files } from '../files/files.js';
import { readVisibleFiles } from './visibility.js';
import {
  listAnswerPaths,
  isBxshefOutput,
  NON_LIBRARY_PATH,
  SECRET_PATH,
  createVisibilityFilter,
} from './exclusions.js';

/**
 * A snapshot of the skills and libraries that a solver may read, so that an edit during a run affects none of its
 * tasks.
 */
export interface SolverInputs {
  /** Keyed by path from the skills directory. */
  skills: Files;
  /** Each library under its id. */
  libraries: Files;
}

export function readSolverInputs(
  skillSet: SkillSet | undefined,
  libraries: readonly TargetLibrary[],
  taskFile: TaskFile,
  outputDirectory: string,
): SolverInputs {
  const libraryFiles = libraries.map(({ id, dir: directory }) => {
    const isVisible = createVisibilityFilter(directory, [outputDirectory]);
    return prefixPaths(
      id,
      readVisibleFiles(directory, taskFile, {
        isPackage: true,
        isIncluded: (name) => !NON_LIBRARY_PATH.test(name) && isVisible(name),
      }),
    );
  });
  return {
    skills: skillSet ? readSkillFiles(skillSet, [...listAnswerPaths(taskFile), outputDirectory]) : new Map(),
    libraries: overlayFiles(libraryFiles),
  };
}

function readSkillFiles(skillSet: SkillSet, hiddenPaths: readonly string[]): Files {
  const isVisible = createVisibilityFilter(path.dirname(skillSet.skills[0]!.dir), hiddenPaths);
  using directory = new TempDirectory('skills');
  copySkills(skillSet.skills, directory.path);
  return new Map(
    [...readFiles(directory.path)].filter(
      ([name, content]) => isVisible(name) && !SECRET_PATH.test(name) && !isBxshefOutput(name, content),
    ),
  );
}
