import { stripCodeComments } from '../../../files/comments.js';
import type { DirectoryContents } from '../../../files/read-directory.js';

/** The top-level directory whose `modules` subdirectory contains a module. */
export type ModuleRoot = 'local' | 'bitrix';

const ROOT_PATTERNS: Record<ModuleRoot, string> = {
  local: 'local',
  bitrix: String.raw`(?:bitrix|(?:PersonalRoot\(\)|BX_ROOT|BX_PERSONAL_ROOT)\s*\.\s*['"])`,
};
/** These files run at every install, so they take precedence over all others. */
const STARTUP_FILE_PATTERN = /^(install\/[^/]+|include)\.php$/;

/**
 * Returns the root that the module's code hard-codes in its own path, or undefined if it has no preference. Many
 * modules work under only one root.
 */
export function detectModuleRoot({ files }: DirectoryContents, id: string): ModuleRoot | undefined {
  const phpFiles = files.filter(({ path }) => path.endsWith('.php') && !/(^|\/)(vendor|tests?)\//.test(path));
  for (const group of [phpFiles.filter(({ path }) => STARTUP_FILE_PATTERN.test(path)), phpFiles]) {
    // Paths are ASCII, whatever the file's encoding is.
    const votes = group.map(({ content }) => findSoleModuleRoot(content.toString('latin1'), id));
    const voteMargin =
      votes.filter((vote) => vote === 'bitrix').length - votes.filter((vote) => vote === 'local').length;
    if (voteMargin !== 0) return voteMargin > 0 ? 'bitrix' : 'local';
  }
  return undefined;
}

function findSoleModuleRoot(text: string, id: string): ModuleRoot | undefined {
  if (!text.includes('/modules')) return undefined;
  const source = stripCodeComments(text);
  // Matches the id, or the end of the string's constant part: a concatenation, a variable or a placeholder.
  const idPattern = String.raw`(?:${id.replaceAll('.', '\\.')}\b|['"]\s*\.|\{?\$|%s)`;
  const [usesLocal, usesBitrix] = [ROOT_PATTERNS.local, ROOT_PATTERNS.bitrix].map((rootPattern) =>
    new RegExp(`${rootPattern}/modules/${idPattern}`, 'i').test(source),
  );
  if (usesLocal === usesBitrix || /getLocal/i.test(source)) return undefined;
  return usesLocal ? 'local' : 'bitrix';
}
