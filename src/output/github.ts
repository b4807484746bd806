import path from 'node:path';
import { readVariable } from '../core/environment.js';
import { t } from '../core/messages.js';
import { formatRelativePath } from '../core/paths.js';
import type { Project } from '../core/project.js';
import { escapeControlCharacters, toPrintableLine, truncateText } from './terminal.js';

/** The runner keeps this many annotations of each level in one step, and discards the others. */
const MAX_ANNOTATIONS_PER_LEVEL = 10;
const MAX_MESSAGE_LENGTH = 4096;

export interface Annotation {
  level: 'error' | 'warning';
  title: string;
  message: string;
  file: string;
  line: number;
  column: number;
}

/**
 * Returns the log lines for one step's annotations. The `groups` share each level's limit equally, so that none
 * displaces another. Omitted annotations are counted in a notice; they and truncated ones are logged in full.
 */
export function formatAnnotations(groups: readonly (readonly Annotation[])[]): string[] {
  const selected = new Set([...selectAnnotations(groups, 'error'), ...selectAnnotations(groups, 'warning')]);
  const annotations = groups.flat();
  const omittedCount = annotations.length - selected.size;
  const logLines = annotations
    .filter(
      (annotation) =>
        !selected.has(annotation) || escapeControlCharacters(annotation.message).length > MAX_MESSAGE_LENGTH,
    )
    .map(({ file, line, column, level, title, message }) =>
      toPrintableLine(`${file}:${line}:${column} ${level} ${title}: ${message}`),
    );
  const notice = t('Annotations left out: {omittedCount}. GitHub shows {limit} of each level; the log has the rest.', {
    omittedCount,
    limit: MAX_ANNOTATIONS_PER_LEVEL,
  });
  return [
    ...annotations.filter((annotation) => selected.has(annotation)).map(formatAnnotation),
    ...(omittedCount > 0 ? [`::notice title=bxshef::${notice}`] : []),
    ...(logLines.length > 0 ? [wrapInStopCommands(logLines.join('\n'))] : []),
  ];
}

/** Selects round-robin: the first annotation of each group, then the second of each, up to the limit. */
function selectAnnotations(groups: readonly (readonly Annotation[])[], level: Annotation['level']): Annotation[] {
  const candidates = groups.map((group) => group.filter((annotation) => annotation.level === level));
  return Array.from({ length: MAX_ANNOTATIONS_PER_LEVEL }, (_, index) =>
    candidates.flatMap((group) => group[index] ?? []),
  )
    .flat()
    .slice(0, MAX_ANNOTATIONS_PER_LEVEL);
}

/** Returns the GitHub Actions workflow command that annotates a line in the pull request. */
function formatAnnotation({ level, title, message, file, line, column }: Annotation): string {
  const escapeProperty = (text: string): string =>
    escapeControlCharacters(text).replace(/[%\n:,]/g, encodeURIComponent);
  const properties = `file=${escapeProperty(file)},line=${line},col=${column},title=${escapeProperty(title)}`;
  const text = truncateText(escapeControlCharacters(message), MAX_MESSAGE_LENGTH);
  return `::${level} ${properties}::${text.replace(/[%\n]/g, encodeURIComponent)}`;
}

/**
 * Wraps `text` in `::stop-commands::`, so that the runner executes no workflow command that a skill or a phrase
 * contains.
 */
export function wrapInStopCommands(text: string): string {
  const token = crypto.randomUUID();
  return `::stop-commands::${token}\n${text}\n::${token}::`;
}

/**
 * Returns the path of `file` relative to `GITHUB_WORKSPACE`, against which GitHub resolves it regardless of the step's
 * working directory.
 */
export function toGithubWorkspacePath({ cwd, env }: Project, file: string): string {
  return formatRelativePath(readVariable(env, 'GITHUB_WORKSPACE') ?? cwd, path.resolve(cwd, file));
}
