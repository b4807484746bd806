import type { Language } from '../language.js';
import type { SourceTree } from '../source-tree.js';
import { checkPhpFiles } from './check-files.js';
import { checkPhpInSkills } from './skills/check-skills.js';
import { PhpLibrary } from './declarations/library.js';

/** Returns the `Language` that checks PHP classes, members and calls against the library in `tree`. */
export function openPhp(tree: SourceTree): Language {
  const library = new PhpLibrary(tree);
  return {
    declares: (pattern) => library.listOwnDeclarations().some(({ name }) => pattern.test(name)),
    findMentionsInSkills: (skills) => Promise.resolve(checkPhpInSkills(skills, library)),
    findMentionsInFiles: (files) => Promise.resolve(checkPhpFiles(files, library)),
  };
}
