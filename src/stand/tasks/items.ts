import { t } from '../../core/messages.js';
import { findNearSpellings } from '../../core/spelling.js';
import { CheckSyntaxError } from './check-scanner.js';
import { listCheckKinds, parseCheck } from './checks.js';
import type { MarkdownComment } from './lines.js';
import type { ListEntry, TaskSection } from './sections.js';
import type { TaskSyntax } from './syntax.js';
import type { ReportProblem, ChecklistItem } from './types.js';

const COMMON_LABEL = /^[*_]{0,2}[GГ](\d+)(?:[.):][*_]{0,2}|[*_]{1,2}[.):]?)?\s+/;
const BUILT_IN_ID = /^G[1-4]$/;

/**
 * Parses the checklist items of `sections`. They are numbered from 1 after `prefix`, unless they have a label such as
 * G5. G1 to G4 are built in and are omitted, unless the author added a check to them.
 */
export function parseItems(
  sections: readonly TaskSection[],
  prefix: string,
  syntax: TaskSyntax,
  reportProblem: ReportProblem,
): ChecklistItem[] {
  for (const comment of sections.flatMap(({ strayComments }) => strayComments)) {
    if (parseDirective(comment, syntax, reportProblem))
      reportProblem(comment.line, t('Put this comment at the end of a checklist item.'));
  }
  let count = 0;
  return sections
    .flatMap(({ entries }) => entries)
    .flatMap((entry) => {
      const label = COMMON_LABEL.exec(entry.text);
      const id = label ? `G${label[1]}` : `${prefix}${++count}`;
      const item = readItem(id, entry.text.slice(label?.[0].length).trim(), entry, syntax, reportProblem);
      if (!BUILT_IN_ID.test(id)) return [item];
      return item.checks.length > 0 ? [{ ...item, id: `${id}+` }] : [];
    });
}

function readItem(
  id: string,
  text: string,
  { line, lastLine, comments }: ListEntry,
  syntax: TaskSyntax,
  reportProblem: ReportProblem,
): ChecklistItem {
  const item: ChecklistItem = { id, text, line, lastLine, checks: [] };
  if (text === '') reportProblem(line, t('This checklist item has no text. Say what must hold.'));
  for (const comment of comments) {
    const directive = parseDirective(comment, syntax, reportProblem);
    if (directive?.name === 'symptom') {
      if (item.symptom !== undefined)
        reportProblem(comment.line, t('This item has a symptom already. Join the two into one.'));
      item.symptom = directive.value;
    }
    if (directive?.name !== 'check') continue;
    try {
      item.checks.push(parseCheck(directive.value, syntax));
    } catch (error) {
      if (!(error instanceof CheckSyntaxError)) throw error;
      reportProblem(comment.line, error.message);
    }
  }
  return item;
}

/** Parses a `check:` or `symptom:` comment, and reports a misspelled one. Returns undefined for any other comment. */
function parseDirective(
  { text, line }: MarkdownComment,
  syntax: TaskSyntax,
  reportProblem: ReportProblem,
): { name: string; value: string } | undefined {
  const [, keyword = '', colon, value = ''] = /^(\p{L}+)\s*(:?)\s*(.*)$/su.exec(text) ?? [];
  const name = keyword.toLowerCase();
  if (colon && (name === 'check' || name === 'symptom')) return { name, value };
  const isColonMissing =
    name === 'check' && ['after', ...listCheckKinds(syntax)].includes(/^(\S+)\s/.exec(value)?.[1] ?? '');
  const [suggestion] = colon || isColonMissing ? findNearSpellings(name, ['check', 'symptom']) : [];
  if (suggestion) reportProblem(line, t('Start this comment with "{meant}:".', { meant: suggestion }));
  return undefined;
}
