import { getSkillDocuments } from '../skills/documents.js';
import type { Skill } from '../skills/types.js';
import { checkDocuments, type SymbolCheckOptions } from '../symbols/check-documents.js';
import type { UncheckedCause } from '../symbols/mention.js';
import type { SourceLocation, RuleViolation, CodeViolationKind } from './rule.js';

/** The result of comparing the skills with the library's code. */
export interface CodeCheck {
  /** The number of distinct symbols that were checked, whether valid or not. */
  checked: number;
  /** Each unchecked symbol, at its first location. */
  skipped: (SourceLocation & { symbol: string; cause: UncheckedCause; reason: string })[];
  getViolations: (skills: readonly Skill[], kinds: CodeViolationKind[]) => RuleViolation[];
}

export async function checkCode(skills: Skill[], options: SymbolCheckOptions): Promise<CodeCheck> {
  const mentions = await checkDocuments(skills.map(getSkillDocuments), options);
  const checkedSymbols = new Set<string>();
  const skippedSymbols = new Map<string, CodeCheck['skipped'][number]>();
  const drifts = new Map<Skill, { kind: CodeViolationKind; report: RuleViolation }[]>();
  for (const skill of skills) {
    drifts.set(skill, []);
    for (const document of getSkillDocuments(skill)) {
      for (const mention of mentions.get(document) ?? []) {
        const { symbol, offset } = mention;
        const location = { skill: skill.directoryName, file: document.file, offset };
        if (mention.status !== 'unchecked') checkedSymbols.add(symbol);
        else if (!skippedSymbols.has(symbol))
          skippedSymbols.set(symbol, { ...location, symbol, cause: mention.cause, reason: mention.reason });
        if (mention.status === 'unchecked' && mention.warning) {
          drifts.get(skill)!.push({ kind: 'unchecked', report: { ...location, symbol, message: mention.warning } });
        }
        if (mention.status !== 'drift') continue;
        const { kind, message, suggestions, proven } = mention;
        drifts.get(skill)!.push({ kind, report: { ...location, message, symbol, suggestions, mild: !proven } });
      }
    }
  }
  return {
    checked: checkedSymbols.size,
    skipped: [...skippedSymbols.values()],
    getViolations: (selectedSkills, kinds) =>
      selectedSkills
        .flatMap((skill) => drifts.get(skill) ?? [])
        .flatMap(({ kind, report }) => (kinds.includes(kind) ? report : [])),
  };
}
