import { requireKnownEncoding } from '../core/text-file.js';
import { getSkillDocuments, listMarkdownFiles } from '../skills/documents.js';
import { isUndecodable } from '../skills/invalid-bytes.js';
import type { SkillSet } from '../skills/types.js';
import { mayCallRest } from '../symbols/rest/calls.js';
import type { CodeCheck } from './code-check.js';
import { findMajorityPrefix } from './prefix.js';
import type { LintContext, ReadableSkill, RuleViolation, Severity } from './rule.js';
import { RULES } from './rules/index.js';
import type { LintSettings } from './settings.js';
import { createSuppressionFilter } from './suppressions.js';

export interface ResolvedViolation extends RuleViolation {
  rule: string;
  severity: Severity;
}

/** Runs the enabled rules on each of `sets`, and returns the violations that no comment suppresses. */
export async function runRules(
  sets: readonly SkillSet[],
  settings: LintSettings,
): Promise<{ reports: ResolvedViolation[]; code: CodeCheck | undefined }> {
  if (!settings.rules.some(({ id }) => id === 'encoding')) requireDecodableFiles(sets);
  const code = await compareWithCode(sets.flatMap(getReadableSkills), settings);
  const reports: ResolvedViolation[] = [];
  for (const set of sets) {
    const context = { ...createLintContext(set, settings, code), allSets: sets };
    const isSuppressed = createSuppressionFilter(set.skills);
    for (const { id, severity, check } of settings.rules) {
      for (const violation of await check(context)) {
        if (isSuppressed(id, violation)) continue;
        reports.push({ ...violation, rule: id, severity: violation.mild ? 'warning' : severity });
      }
    }
  }
  return { reports, code };
}

/**
 * Throws if a file cannot be decoded. With the `encoding` rule off, nothing else would report that it was not checked.
 */
function requireDecodableFiles(sets: readonly SkillSet[]): void {
  for (const skill of sets.flatMap(({ skills }) => skills)) {
    const files = [...listMarkdownFiles(skill), ...skill.phraseFiles.flatMap(({ file }) => file ?? [])];
    for (const file of files.filter(isUndecodable)) requireKnownEncoding(file);
  }
}

/**
 * Checks the skills against `--code` and the REST API names. Returns undefined, without loading the checker, if neither
 * applies.
 */
async function compareWithCode(skills: ReadableSkill[], { code }: LintSettings): Promise<CodeCheck | undefined> {
  const callsRestApi = (skill: ReadableSkill): boolean =>
    getSkillDocuments(skill).some(({ file }) => mayCallRest(file.text));
  if (code.codeDirs.length === 0 && !skills.some(callsRestApi)) return undefined;
  return (await import('./code-check.js')).checkCode(skills, code);
}

function createLintContext(
  set: SkillSet,
  settings: LintSettings,
  code: CodeCheck | undefined,
): Omit<LintContext, 'allSets'> {
  const skills = getReadableSkills(set);
  const shallowestSkills = skills.filter(({ depth }) => depth === skills[0]?.depth);
  return {
    set,
    skills,
    preset: settings.preset,
    prefix: settings.prefix ?? findMajorityPrefix(shallowestSkills),
    listingBudget: settings.listingBudget,
    ruleIds: RULES.map(({ id }) => id),
    code: code && { getViolations: (...kinds) => code.getViolations(skills, kinds) },
  };
}

function getReadableSkills({ skills }: SkillSet): ReadableSkill[] {
  return skills.filter(
    (skill): skill is ReadableSkill => !!skill.file && skill.frontmatter.recovered && !isUndecodable(skill.file),
  );
}
