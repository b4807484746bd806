import { appendFileSync, statSync } from 'node:fs';
import { readVariable } from '../core/environment.js';
import { t } from '../core/messages.js';
import type { Project } from '../core/project.js';
import { formatEvalMarkdown } from '../eval/formats/markdown.js';
import { formatPickLabel } from '../eval/formats/labels.js';
import { listSelectorResults } from '../eval/combine-results.js';
import type { EvalResult } from '../eval/types.js';
import { getLintAnnotations } from '../lint/formats/github.js';
import { formatLintMarkdown } from '../lint/formats/markdown.js';
import { formatAnnotations, toGithubWorkspacePath, wrapInStopCommands, type Annotation } from '../output/github.js';
import { escapeMarkdownText } from '../output/markdown.js';
import { applyNoStyle } from '../output/terminal.js';
import { MAX_JOB_SUMMARY_BYTES, truncateMarkdown } from '../output/truncate-markdown.js';
import { formatCheckText, formatCheckVerdict } from './check-formats.js';
import type { CheckResult } from './check.js';

export function formatGithubLog(result: CheckResult, project: Project, verbose: boolean): string {
  const missGroups = (result.eval ? listSelectorResults(result.eval) : []).map((selectorResult) =>
    buildMissAnnotations(selectorResult, project),
  );
  return [
    ...formatAnnotations([getLintAnnotations(result.lint, project), ...missGroups]),
    wrapInStopCommands(formatCheckText(result, applyNoStyle, verbose)),
  ].join('\n');
}

/**
 * Returns a warning for each missed phrase. Word matching does not predict a model, so it gets none unless the author
 * selected it.
 */
function buildMissAnnotations(evalResult: EvalResult, project: Project): Annotation[] {
  if (evalResult.gate === 'not-enforced') return [];
  const missedIndexes = new Set(evalResult.thefts.flatMap((misselection) => misselection.cases));
  return [...missedIndexes].map((index) => {
    const { file, line, picks } = evalResult.cases[index]!;
    const message = t('This phrase missed. The picks were: {picks}.', { picks: picks.map(formatPickLabel).join(', ') });
    return { level: 'warning', title: 'eval', message, file: toGithubWorkspacePath(project, file), line, column: 1 };
  });
}

export function writeJobSummary(result: CheckResult, { env }: Project): void {
  const file = readVariable(env, 'GITHUB_STEP_SUMMARY');
  if (!file) return;
  const evalSection = result.eval
    ? formatEvalMarkdown(result.eval, Infinity)
    : `## ${t('Skill selection')}\n\n${t('Not run.')} ${escapeMarkdownText(result.evalProblem?.message ?? '')}`;
  const summary = `# bxshef: ${formatCheckVerdict(result)}\n\n${formatLintMarkdown(result.lint)}\n\n${evalSection}\n`;
  // Earlier commands of the same step count toward the limit.
  const usedBytes = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  appendFileSync(file, truncateMarkdown(summary, MAX_JOB_SUMMARY_BYTES - usedBytes));
}
