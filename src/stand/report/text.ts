import { isAgentName } from '../../agent/agents.js';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import { formatTextTable } from '../../output/table.js';
import { toPrintableLine, type Paint, type Style } from '../../output/terminal.js';
import { formatComparison, formatSkillEffects } from './comparison/text.js';
import type { StandReport } from './report.js';
import { listSolverChoices } from '../results/store.js';
import type { AttemptResult, ItemResult, Verdict } from '../results/types.js';
import { countItems, selectScoredAttempts, NO_SOLUTION_EVIDENCE } from '../results/verdict.js';

const STYLE_BY_VERDICT: Record<Verdict, Style> = { pass: 'green', fail: 'red', inconclusive: 'yellow' };
const LABEL_WIDTH = 13;

export function formatStandReport(report: StandReport, cwd: string, paint: Paint): string {
  const { attempts, verdict, missing, settings, spentUsd } = report;
  const judged = selectScoredAttempts(attempts);
  const solvers = listSolverChoices(settings).map(({ solver }) => solver);
  const facts = [
    t('{passed} of {count, plural, one {# attempt} other {# attempts}} passed', {
      passed: judged.filter((attempt) => attempt.verdict === 'pass').length,
      count: judged.length,
    }),
    formatPassedItems(judged),
    ...(missing.length > 0 ? [t('{count} with no result', { count: missing.length })] : []),
    ...(attempts.some(({ standIns }) => standIns) ? [t('with your stand-ins')] : []),
    ...(spentUsd > 0 ? [t('${spentUsd} spent', { spentUsd: spentUsd.toFixed(2) })] : []),
    ...(solvers.some(isAgentName) && !settings.sandbox ? [t('no sandbox')] : []),
  ];
  const header = [
    t('task'),
    t('mode'),
    t('verdict'),
    t('items'),
    t('skill'),
    t('edits'),
    t('guesses'),
    t('cost'),
    t('time'),
  ];
  const resultPaths = [report.dir, report.csv]
    .map((resultPath) => toPrintableLine(formatRelativePath(cwd, resultPath)))
    .join(', ');
  const location = toPrintableLine(settings.portal || (settings.target ?? ''));
  const blocks = [
    ...attempts.map((attempt) => formatAttemptDetails(attempt, settings.repeat, paint)),
    formatTextTable([header, ...attempts.map((attempt) => formatAttemptRow(attempt, settings.repeat))]),
    ...report.comparisons.map((comparison) => formatComparison(comparison, paint)),
    formatSkillEffects(report.skills, paint),
    [
      paint('dim', t('Results: {paths}', { paths: resultPaths })),
      `${t('{solvers} on {location}', { solvers: solvers.join(', '), location })}: ${paint(STYLE_BY_VERDICT[verdict], verdict)} (${facts.join(', ')})`,
    ].join('\n'),
  ];
  return blocks.filter((block) => block !== '').join('\n\n');
}

export function formatAttemptProgress(attempt: AttemptResult): string {
  const { task, mode, repeat, solver, verdict } = attempt;
  const name = t('task {task}, mode {mode}, repeat {repeat}', { task, mode, repeat });
  return `${solver ? `${name}, ${solver}` : name}: ${verdict}, ${formatPassedItems([attempt])}`;
}

export function formatPassedItems(attempts: readonly AttemptResult[]): string {
  return t('{passed} of {count, plural, one {# item} other {# items}}', {
    passed: countItems(attempts, 'yes'),
    count: countItems(attempts),
  });
}

/** Formats what needs the user's attention: items that did not pass or were judged, claims and guesses. */
function formatAttemptDetails(attempt: AttemptResult, repeatCount: number, paint: Paint): string {
  const { items, claims = [], guesses = [], outage } = attempt;
  const isNotable = ({ answer, by }: ItemResult): boolean =>
    answer === 'no' || by === 'judge' || (answer !== 'yes' && !outage);
  const formatEntry = (label: string, style: Style, text: string, detail: string): string =>
    `  ${paint(style, label.padEnd(LABEL_WIDTH))} ${toPrintableLine(text, 200)}\n${' '.repeat(LABEL_WIDTH + 3)}${paint('dim', toPrintableLine(detail))}`;
  const lines = [
    ...(outage ? [`  ${paint('yellow', t('outage').padEnd(LABEL_WIDTH))} ${toPrintableLine(outage)}`] : []),
    ...items
      .filter((item) => item.evidence !== NO_SOLUTION_EVIDENCE && isNotable(item))
      .map(({ id, text, answer, evidence, by }) => {
        const label =
          by === 'judge'
            ? t('{answer}, judged', { answer })
            : by === 'person'
              ? t('{answer}, marked', { answer })
              : answer;
        return formatEntry(
          label,
          answer === 'no' ? 'red' : answer === 'yes' ? 'green' : 'yellow',
          `${id}. ${text}`,
          evidence,
        );
      }),
    ...claims.map(({ status, claim, evidence }) =>
      formatEntry(status.replace('-', ' '), status === 'not-confirmed' ? 'red' : 'dim', claim, evidence),
    ),
    ...guesses.map(({ file, line, symbol, skillLine }) =>
      formatEntry(
        t('guess'),
        'yellow',
        `${file}:${line}: ${symbol}`,
        t('Add to the skill: {skillLine}', { skillLine }),
      ),
    ),
  ];
  const heading = toPrintableLine(
    `${attempt.task}. ${attempt.title} (${t('mode {mode}', { mode: formatMode(attempt, repeatCount) })})`,
  );
  return lines.length > 0 ? [paint('bold', heading), ...lines].join('\n') : '';
}

function formatAttemptRow(attempt: AttemptResult, repeatCount: number): string[] {
  const { task, verdict, work, edits, guesses, seconds, run } = attempt;
  const [skill] = work?.skills ?? [];
  return [
    task,
    formatMode(attempt, repeatCount),
    verdict,
    `${countItems([attempt], 'yes')}/${countItems([attempt])}`,
    skill ? t('{name} (call {action})', { name: skill.name, action: skill.action }) : '-',
    String(edits ?? '-'),
    String(guesses?.length ?? '-'),
    work?.costUsd === undefined ? '-' : `$${work.costUsd.toFixed(2)}`,
    t('{seconds} s', { seconds: seconds.toFixed(1) }),
    work && work.solvedIn !== run ? t('solved in {solvedIn}', { solvedIn: work.solvedIn }) : '',
  ];
}

function formatMode({ mode, repeat, solver }: AttemptResult, repeatCount: number): string {
  return [mode, repeatCount > 1 && `#${repeat}`, solver].filter(Boolean).join(' ');
}
