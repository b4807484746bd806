import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { TempDirectory } from '../../core/temp-directory.js';
import { copySkills } from '../../skills/copy.js';
import { quoteYamlString } from '../../skills/frontmatter/scalars.js';
import type { Candidate } from '../types.js';

export interface ProbeWorkspace extends Disposable {
  /** The project directory that all probes share, read-only. */
  project: string;
  /** The text of each installed SKILL.md. */
  skillFiles: string[];
}

export function createProbeWorkspace(candidates: readonly Candidate[], skillsDirectory: string): ProbeWorkspace {
  using stack = new DisposableStack();
  const directory = stack.use(new TempDirectory('eval'));
  const project = directory.path;
  const skillFiles = candidates.map((candidate) => installCandidate(candidate, path.join(project, skillsDirectory)));
  stack.move();
  return { project, skillFiles, [Symbol.dispose]: () => directory[Symbol.dispose]() };
}

/**
 * Copies a skill into `targetDirectory` and returns its SKILL.md text. The file is unchanged, even if invalid, unless
 * the candidate overrides `description`.
 */
function installCandidate({ skill, description }: Candidate, targetDirectory: string): string {
  copySkills([skill], targetDirectory);
  const copy = path.join(targetDirectory, skill.directoryName, path.basename(skill.path));
  const span = skill.frontmatter.fields.get('description')?.span;
  if (description !== skill.description && skill.file && span) {
    const { text } = skill.file;
    const lineEnd = /\s*$/.exec(text.slice(span.start, span.end))?.[0] ?? '';
    rmSync(copy);
    writeFileSync(copy, text.slice(0, span.start) + quoteYamlString(description) + lineEnd + text.slice(span.end));
  }
  return readFileSync(copy, 'utf8');
}
