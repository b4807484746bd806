import { decodeText } from '../../../core/decode.js';
import { CannotCheckError } from '../../../core/errors.js';
import { t } from '../../../core/messages.js';
import { createNoFinding, createUnverifiedFinding, createYesFinding } from '../../checks/findings.js';
import { askJudge, type ChecklistJudge } from '../judge/judge.js';
import { normalizeTypography } from '../judge/quotes.js';
import { buildJudgeContext } from '../judge/context.js';
import type { ItemAnswer, ClaimResult, CheckFinding } from '../../results/types.js';
import type { Target } from '../../target.js';
import type { Files } from '../../files/files.js';
import { parseClaims, type ReviewClaim } from './claims.js';

/** A reviewer may cite the first line of a statement or the line of its comment. */
const LINE_TOLERANCE = 2;
/** An agent may cite an absolute path in its sandbox. */
const WORKSPACE_PREFIX = /^.*?\/workspace\//;
const STATUS_BY_ANSWER: Record<ItemAnswer, ClaimResult['status']> = {
  yes: 'confirmed',
  no: 'not-confirmed',
  unverified: 'cannot-verify',
};
const REVIEW_CONTEXT =
  'A reviewer claims that the code departs from the canon. "yes" means that the code is as the claim says and that this is a departure.';

/**
 * Checks the file, line and quote of each claim in `answer`. The judge, if any, then assesses the claims that were not
 * refuted.
 */
export async function assessReview(
  answer: string,
  solutionRoot: string,
  files: Files,
  { target, judge, skills }: { target: Target; judge: ChecklistJudge | undefined; skills: Files },
): Promise<{ claims: ClaimResult[]; outage?: string }> {
  const claims = parseClaims(answer).map((claim): ClaimResult => {
    const { answer: locationAnswer, evidence } = checkClaimLocation(
      claim,
      files,
      solutionRoot,
      target.libraryDirectory,
    );
    return {
      ...claim,
      status: STATUS_BY_ANSWER[locationAnswer],
      evidence,
      by: locationAnswer === 'unverified' ? 'nobody' : 'check',
    };
  });
  const remainingClaims = claims.filter(({ status }) => status !== 'not-confirmed');
  if (!judge || remainingClaims.length === 0) return { claims };
  const questions = remainingClaims.map(({ claim, file, line, quote }, index) => ({
    id: String(index + 1),
    statement: JSON.stringify({ claim, file, line, quote }),
  }));
  try {
    const findings = await askJudge(
      judge,
      REVIEW_CONTEXT,
      questions,
      buildJudgeContext(judge.prompts, { files, canon: skills }),
    );
    const judgedClaims = claims.map((claim): ClaimResult => {
      const finding = findings[remainingClaims.indexOf(claim)];
      if (!finding || (finding.answer === 'unverified' && claim.by === 'check')) return claim;
      const by = finding.answer === 'unverified' ? 'nobody' : 'judge';
      return { ...claim, status: STATUS_BY_ANSWER[finding.answer], evidence: finding.evidence, by };
    });
    return { claims: judgedClaims };
  } catch (error) {
    judge.signal?.throwIfAborted();
    if (!(error instanceof CannotCheckError)) throw error;
    return { claims, outage: `${error.message} ${error.nextStep}` };
  }
}

/**
 * Returns the finding of the claims item: "no" if a claim was refuted, else "unverified" if one could not be checked.
 */
export function summarizeClaims(answer: string, claims: readonly ClaimResult[]): CheckFinding {
  if (answer.trim() === '') return createNoFinding(t('no review was given'));
  if (claims.length === 0) return createUnverifiedFinding(t('the review makes no claim that can be told apart'));
  const [confirmed = 0, refuted = 0, unknown = 0] = Object.values(STATUS_BY_ANSWER).map(
    (status) => claims.filter((claim) => claim.status === status).length,
  );
  const unread = claims.filter(({ status, by }) => status === 'confirmed' && by === 'check').length;
  const counts =
    unread > 0
      ? t(
          '{confirmed} confirmed ({unread} by location and quote alone), {refuted} not confirmed, {unknown} cannot verify',
          { confirmed, unread, refuted, unknown },
        )
      : t('{confirmed} confirmed, {refuted} not confirmed, {unknown} cannot verify', { confirmed, refuted, unknown });
  return refuted > 0
    ? createNoFinding(counts)
    : unknown > 0
      ? createUnverifiedFinding(counts)
      : createYesFinding(counts);
}

function checkClaimLocation(
  { file, line, quote }: ReviewClaim,
  files: Files,
  solutionRoot: string,
  libraryDirectory: string,
): CheckFinding {
  if (!file) return createUnverifiedFinding(t('it names no file'));
  const claimedPath = file.replaceAll('\\', '/');
  const name = claimedPath
    .split(solutionRoot === '' ? WORKSPACE_PREFIX : `${solutionRoot}/`)
    .at(-1)!
    .replace(/^\.?\//, '');
  const suffixMatches = [...files.keys()].filter((other) => other.endsWith(`/${name}`));
  const content = files.get(name) ?? (suffixMatches.length === 1 ? files.get(suffixMatches[0]!) : undefined);
  if (!content && (suffixMatches.length > 1 || `/${name}`.includes(`/${libraryDirectory}/`)))
    return createUnverifiedFinding(t('{name} is not one file of the reviewed code', { name }));
  // With no line and no quote, the claim may be that the file is missing.
  if (!content)
    return (line ?? quote)
      ? createNoFinding(t('there is no file {name}', { name }))
      : createUnverifiedFinding(t('it quotes nothing, and there is no {name}', { name }));
  const lines = decodeText(content)
    .text.split(/\r?\n/)
    .map((text) => text.replace(/\s+/g, ' ').trim());
  if (line && line > lines.length)
    return createNoFinding(
      t('{name} has {count, plural, one {# line} other {# lines}}', { name, count: lines.length }),
    );
  if (!quote || !/[\p{L}\d]/u.test(quote)) return createUnverifiedFinding(t('it quotes nothing'));

  const expectedText = normalizeTypography(quote);
  const quoteLineCount = quote.split('\n').length;
  const matchIndexes = [...lines.keys()].filter((index) =>
    normalizeTypography(lines.slice(index, index + quoteLineCount).join(' ')).includes(expectedText),
  );
  const nearbyIndex = matchIndexes.find((index) => !line || Math.abs(index + 1 - line) <= LINE_TOLERANCE);
  if (nearbyIndex !== undefined) return createYesFinding(`${name}:${nearbyIndex + 1}: ${lines[nearbyIndex]}`);
  if (matchIndexes[0] !== undefined)
    return createNoFinding(
      t('the quote is at {name}:{found}, not on line {line}', { name, found: matchIndexes[0] + 1, line: line! }),
    );
  if (!line) return createNoFinding(t('the quote is not in {name}', { name }));
  return createNoFinding(
    t('the quote is not in {name}; line {line} reads: {text}', { name, line, text: lines[line - 1]! }),
  );
}
