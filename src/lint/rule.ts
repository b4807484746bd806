import type { TextFile } from '../core/text-file.js';
import type { Skill, SkillSet, Span } from '../skills/types.js';
import type { Drift } from '../symbols/mention.js';

export type Severity = 'error' | 'warning';
export type Preset = 'standard' | 'spec';

export interface Rule {
  id: string;
  severity: Severity;
  /** Returns the rule's requirement, in one sentence. */
  summary: () => string;
  /** The rules of STANDARD.md that it checks. */
  standard: number[];
  /** Whether the rule is enabled under `--preset spec`. */
  spec: boolean;
  /** Set if the rule can report nothing without `--code`. */
  needsCode?: true;
  check: (context: LintContext) => Iterable<RuleViolation> | Promise<Iterable<RuleViolation>>;
}

/** Rules check one set at a time, because skills share a prefix and a listing budget only within a set. */
export interface LintContext {
  set: SkillSet;
  /** Every set of the project, `set` included. Eval offers their skills together. */
  allSets: readonly SkillSet[];
  /** The skills that could be parsed well enough to check. Each of the others gets one finding, not a cascade. */
  skills: ReadableSkill[];
  preset: Preset;
  /** The configured prefix, else the one that most names share. */
  prefix: string | undefined;
  listingBudget: number | undefined;
  /** The ids of all rules, enabled or not. */
  ruleIds: string[];
  /** The mismatches between the skills and the code. Absent if there is no code to compare with. */
  code: { getViolations: (...kinds: CodeViolationKind[]) => RuleViolation[] } | undefined;
}

/** A kind of drift, or an example that could not be checked. */
export type CodeViolationKind = Drift['kind'] | 'unchecked';

export type ReadableSkill = Skill & { file: TextFile };

export interface SourceLocation {
  /** The skill's directory name. */
  skill: string;
  /** A path, instead of a `TextFile`, if the file has no text that `offset` could refer to. */
  file: TextFile | string;
  offset: number;
}

export interface RuleViolation extends SourceLocation {
  /** What is wrong, then what to do. */
  message: string;
  /** Marks a minor violation, which is a warning even if the rule's severity is `error`. */
  mild?: boolean;
  fix?: Fix;
  symbol?: string;
  suggestions?: string[];
}

export type Fix = { kind: 'save-as-utf-8' } | { kind: 'replace'; span: Span; text: string };

/** Returns the location of `offset` in the SKILL.md of `skill`. */
export function getSkillLocation(skill: Skill, offset: number = 0): SourceLocation {
  return { skill: skill.directoryName, file: skill.file ?? skill.path, offset };
}

/** Returns the location of the value of field `key`, or the start of the file if the field is absent. */
export function getFieldLocation(skill: Skill, key: string): SourceLocation {
  return getSkillLocation(skill, skill.frontmatter.fields.get(key)?.span.start);
}
