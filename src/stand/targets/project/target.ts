import { CannotCheckError } from '../../../core/errors.js';
import { t } from '../../../core/messages.js';
import { isFeedbackSkill } from '../../workspace/feedback-url.js';
import type { Target } from '../../target.js';
import { getCommonItems, inspectChanges } from './changes.js';
import { findLibraries, selectLibraries, LIBRARY_DIRECTORY } from './layout.js';
import { projectSyntax } from './task-syntax.js';
import { readAuthorTree } from './tree.js';
import { ProjectSession } from './session.js';
import { projectPrompts } from './prompts.js';

/** The target whose solution is a change to any directory, checked with the author's commands and hidden tests. */
export const projectTarget: Target = {
  syntax: projectSyntax,
  prompts: projectPrompts,
  getCommonItems,
  expectsTicket: (skills) => [...skills.keys()].some((name) => isFeedbackSkill(name.split('/')[0]!)),
  getSolutionRoot: () => '',
  readLayer: (directory, _task, file) => readAuthorTree(directory, file).files,
  appliesVisibilityPolicy: true,
  libraryDirectory: LIBRARY_DIRECTORY,
  findLibraries,
  selectLibraries,
  resolvePortal(_project, flag) {
    if (flag) throw new CannotCheckError(t('A project is not tried on a portal.'), t('Leave out --portal.'));
    return '';
  },
  getSetupSettings: ({ config }) => config.stand?.project,
  containsSolution: () => true,
  inspect: (solution) => inspectChanges(solution),
  open: (options) => new ProjectSession(options),
};
