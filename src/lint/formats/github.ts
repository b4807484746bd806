import type { Project } from '../../core/project.js';
import { formatAnnotations, toGithubWorkspacePath, type Annotation } from '../../output/github.js';
import type { LintResult } from '../result.js';
import { groupFindings, formatOtherLocations } from './finding-groups.js';

/** Returns the log lines for a GitHub Actions step that runs only lint. */
export function formatLintAnnotations(result: LintResult, project: Project): string[] {
  return formatAnnotations([getLintAnnotations(result, project)]);
}

export function getLintAnnotations({ findings }: LintResult, project: Project): Annotation[] {
  return groupFindings(findings).map((group) => {
    const [{ severity, rule, file, line, column }] = group;
    const message = `${group[0].message} ${formatOtherLocations(group)}`.trimEnd();
    return { level: severity, title: rule, message, file: toGithubWorkspacePath(project, file), line, column };
  });
}
