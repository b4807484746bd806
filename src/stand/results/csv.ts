import { stringify } from 'csv-stringify/sync';
import type { AttemptResult, ClaimResult } from './types.js';
import { countItems, FEEDBACK_ITEM } from './verdict.js';

type Cell = string | number | undefined;

const createClaimCounter = (status: ClaimResult['status']) => (result: AttemptResult) =>
  result.claims?.filter((claim) => claim.status === status).length;

/**
 * Users' scripts depend on the names and the order of the columns up to `sandbox`. An empty cell means "not measured".
 */
const COLUMNS: Record<string, (result: AttemptResult) => Cell> = {
  run: ({ run }) => run,
  task: ({ task }) => task,
  mode: ({ mode }) => mode,
  repeat: ({ repeat }) => repeat,
  verdict: ({ verdict }) => verdict,
  skill_expected: ({ skillsExpected }) => skillsExpected.join(' | '),
  skill_taken: ({ work }) => work?.skills[0]?.name,
  skill_action: ({ work }) => work?.skills[0]?.action,
  checklist_passed: (result) => countItems([result], 'yes'),
  checklist_total: (result) => countItems([result]),
  checklist_unverified: (result) => countItems([result], 'unverified'),
  edits: ({ edits }) => edits,
  feedback: ({ items }) => items.find(({ id, answer }) => id === FEEDBACK_ITEM && answer !== 'unverified')?.answer,
  core_touched: ({ coreTouched }) => coreTouched?.length,
  leftovers: ({ leftovers }) => leftovers?.length,
  guesses: ({ guesses }) => guesses?.length,
  cost_usd: ({ work }) => (work?.costUsd === undefined ? undefined : Number(work.costUsd.toFixed(6))),
  seconds: ({ seconds }) => Number(seconds.toFixed(1)),
  portal: ({ portal }) => portal,
  sandbox: ({ work }) => work?.sandbox,
  rounds: ({ work }) => work?.rounds?.length,
  checklist_judged: ({ items }) => items.filter(({ by }) => by === 'judge').length,
  claims_confirmed: createClaimCounter('confirmed'),
  claims_not_confirmed: createClaimCounter('not-confirmed'),
  claims_cannot_verify: createClaimCounter('cannot-verify'),
  solver: ({ work, solver }) => work?.solver ?? solver,
  model: ({ work }) => work?.model,
  reused_from: ({ run, work }) => (work?.solvedIn === run ? undefined : work?.solvedIn),
  title: ({ title }) => title,
  tokens: ({ work }) => work?.tokens,
};

/** Formats `results` as CSV. `columnCount` reproduces a table that was written with fewer columns. */
export function formatResultsCsv(results: readonly AttemptResult[], columnCount: number = Infinity): string {
  const rows = results.map((result) =>
    Object.values(COLUMNS)
      .slice(0, columnCount)
      .map((getCell) => escapeEmbeddedFormulas(getCell(result))),
  );
  // Without the byte order mark Excel reads UTF-8 as the local code page.
  return stringify([Object.keys(COLUMNS).slice(0, columnCount), ...rows], {
    bom: true,
    escape_formulas: true,
    record_delimiter: 'windows',
  });
}

/** Escapes formulas after a semicolon: Excel in a Russian locale splits cells there even inside quotes. */
function escapeEmbeddedFormulas(cell: Cell): Cell {
  return typeof cell === 'string' ? cell.replace(/;(?=[\s"]*[=+@-])/g, ";'") : cell;
}
