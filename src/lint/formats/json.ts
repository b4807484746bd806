import type { Finding, LintResult, SkippedSymbol } from '../result.js';
import { countSkippedByCause, type SkippedCount } from './coverage.js';

type CopiedField = 'skills' | 'errors' | 'warnings' | 'fixed' | 'baseline' | 'folders' | 'passedOver' | 'searchedAll';

export interface LintJson extends Pick<LintResult, CopiedField> {
  symbols: { checked: number; skipped: number; skippedBy: SkippedCount[]; skippedNames?: SkippedSymbol[] };
  findings: Omit<Finding, 'sourceLine'>[];
}

export function toLintJson(result: LintResult, verbose: boolean): LintJson {
  const {
    skills,
    errors,
    warnings,
    symbols,
    findings,
    fixed,
    baseline,
    folders: directories,
    passedOver,
    searchedAll,
  } = result;
  return {
    skills,
    errors,
    warnings,
    symbols: {
      checked: symbols?.checked ?? 0,
      skipped: symbols?.skipped.length ?? 0,
      skippedBy: countSkippedByCause(result),
      skippedNames: verbose ? symbols?.skipped : undefined,
    },
    findings: findings.map(({ sourceLine, ...finding }) => finding),
    fixed,
    baseline,
    folders: directories,
    passedOver,
    searchedAll,
  };
}
