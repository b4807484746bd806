import { computeSum } from '../core/numbers.js';
import { formatRelativePath } from '../core/paths.js';
import type { Project } from '../core/project.js';
import { CLIENTS, findClientsForDirectory } from '../skills/clients.js';
import { readSkillLayout } from '../skills/layout.js';
import type { SkillSet } from '../skills/types.js';
import { getLineIndex, resolveSourceLocation } from './locate.js';
import type { Finding, LintResult, FindingLocation, SkillsDirectorySummary } from './result.js';
import { runRules, type ResolvedViolation } from './run-rules.js';
import { resolveLintSettings, type LintOptions } from './settings.js';

/**
 * Runs the enabled rules on the project's skills, applies fixes and the baseline if requested, and returns the
 * findings.
 */
export async function lintProject(project: Project, options: LintOptions): Promise<LintResult> {
  const { cwd } = project;
  const settings = resolveLintSettings(project, options);
  const { directory, sets, passedOver, isComplete } = readSkillLayout(project, options.dir);
  let { reports, code } = await runRules(sets, settings);

  const isFixing = options.fix && reports.some(({ fix }) => fix);
  const fixedPaths = isFixing ? await (await import('./fix.js')).applyFixes(reports) : [];
  // Rerun even if nothing was fixed: a file that was edited concurrently is skipped, but its findings are outdated too.
  if (isFixing) ({ reports, code } = await runRules(readSkillLayout(project, options.dir).sets, settings));

  let findings = reports.map((violation) => toFinding(violation, cwd)).sort(compareByLocation);
  let baseline: LintResult['baseline'];
  if (settings.baseline) {
    const { applyBaseline } = await import('./baseline.js');
    const scope = { cwd, skillsDirectory: directory, rules: settings.rules.map((rule) => rule.id) };
    ({ findings, baseline } = await applyBaseline(settings.baseline, findings, scope, options.updateBaseline ?? false));
  }

  const errors = findings.filter((finding) => finding.severity === 'error').length;
  return {
    dir: formatRelativePath(cwd, directory),
    skills: computeSum(sets.map(({ skills }) => skills.length)),
    folders: sets.map((set) => toSkillsDirectorySummary(set, cwd)),
    passedOver: passedOver.map((file) => formatRelativePath(cwd, file)),
    searchedAll: isComplete,
    errors,
    warnings: findings.length - errors,
    maxWarnings: settings.maxWarnings,
    findings,
    hasCode: settings.code.codeDirs.length > 0,
    symbols: code && {
      checked: code.checked,
      skipped: code.skipped
        .map(({ symbol, cause, reason, ...location }) => ({
          ...resolveSourceLocation(location, cwd),
          symbol,
          cause,
          reason,
        }))
        .sort(compareByLocation),
    },
    fixed: fixedPaths.map((file) => formatRelativePath(cwd, file)),
    baseline,
  };
}

function toSkillsDirectorySummary({ dir, skills }: SkillSet, cwd: string): SkillsDirectorySummary {
  const notReadBy = CLIENTS.filter((client) => !findClientsForDirectory(dir).includes(client)).map(
    ({ title }) => title,
  );
  return { dir: formatRelativePath(cwd, dir), skills: skills.length, notReadBy };
}

function toFinding(violation: ResolvedViolation, cwd: string): Finding {
  const { rule, severity, message, fix, symbol, suggestions, file } = violation;
  const location = resolveSourceLocation(violation, cwd);
  const sourceLine = typeof file === 'string' ? '' : getLineIndex(file).getLineText(location.line);
  return { rule, severity, ...location, message, fixable: fix !== undefined, symbol, suggestions, sourceLine };
}

function compareByLocation(a: FindingLocation, b: FindingLocation): number {
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}
