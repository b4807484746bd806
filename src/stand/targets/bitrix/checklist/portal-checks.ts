import { formatTruncatedList } from '../../../../core/lists.js';
import { runInEnglish, t } from '../../../../core/messages.js';
import { describeChange, type FootprintChange } from '../footprint/diff.js';
import { isPathChange, matchesWildcard } from '../footprint/rules.js';
import { isStockPage } from '../footprint/file-ownership.js';
import type { PortalState } from '../portal/state/baseline.js';
import { createInconclusiveFinding } from './common-items.js';
import type { HelperReply } from '../portal/helper/reply.js';
import type { PortalSession } from '../portal/session.js';
import type { CheckFinding } from '../../../results/types.js';
import { BX_MODULE_COMMANDS } from './parse-checks.js';
import type { OutputCheck, Phase, PortalCheck } from './types.js';
import { checkExpectations } from '../../../checks/expectations.js';
import { createNoFinding, createUnverifiedFinding, createYesFinding } from '../../../checks/findings.js';
import { trimSlashes } from '../../../files/paths.js';

export function formatAfterPhase(phase: Phase): string {
  return t(
    '{phase, select, install {after install} agents {after the agents ran} upgrade {after an upgrade} other {after uninstall}}',
    { phase },
  );
}

export function checkFootprint(
  check: PortalCheck & { kind: 'footprint' },
  footprint: readonly FootprintChange[],
): CheckFinding {
  const { entryKind, mask, wanted: isExpected, phase } = check;
  const matchesMask = (change: FootprintChange): boolean =>
    matchesWildcard(isPathChange(change) ? trimSlashes(mask) : mask, change.name);
  // A deleted entry does not satisfy `footprint`, but it is a change that `no-footprint` must detect.
  const matches = footprint.filter(
    (entry) => entry.kind === entryKind && matchesMask(entry) && !(isExpected && entry.change === 'deleted'),
  );
  if (matches.length > 0) {
    const describeMatches = (): string =>
      `${formatAfterPhase(phase)}: ${formatTruncatedList(matches.map(describeChange))}`;
    return isExpected
      ? createYesFinding(describeMatches())
      : createNoFinding(describeMatches(), `This should not be on the portal ${runInEnglish(describeMatches)}.`);
  }
  const absenceMessage = t('{when}: no {kind} {mask}', {
    when: formatAfterPhase(phase),
    kind: entryKind,
    mask: mask === '*' ? '' : mask,
  });
  if (!isExpected) return createYesFinding(absenceMessage);
  const namesOfKind = footprint.filter(({ kind }) => kind === entryKind).map(({ name }) => name);
  const describeSymptom = (): string =>
    `The ${entryKind} that the task needs is not on the portal ${formatAfterPhase(phase)}. The module's are: ${formatTruncatedList(namesOfKind) || 'none'}.`;
  return createNoFinding(absenceMessage, runInEnglish(describeSymptom));
}

/** Runs the PHP snippet, page request or bx.php command of `check` on the portal. */
export function requestCheckOutput(check: OutputCheck, session: PortalSession, module: string): Promise<HelperReply> {
  if (check.kind === 'php') return session.runPhp(check.code, { admin: check.admin });
  if (check.kind === 'page')
    return session.render(check.address, { source: check.source, admin: check.admin, post: check.post });
  const [command = '', argument = BX_MODULE_COMMANDS.includes(command) ? module : ''] = check.args;
  return session.callBx([command, '--', argument]);
}

export function checkOutput(
  check: OutputCheck & { phase: Phase },
  reply: HelperReply,
  module: string,
  portalState: PortalState,
): CheckFinding {
  const evidencePrefix = `${formatAfterPhase(check.phase)}, ${describeCheckSubject(check)}`;
  const symptomPrefix = runInEnglish(
    () =>
      `Tried ${formatAfterPhase(check.phase)}, ${check.kind === 'php' ? 'code that uses the module' : describeCheckSubject(check)}`,
  );
  if (reply.inconclusive ?? reply.outcome === 'refused') return createInconclusiveFinding(evidencePrefix, reply);
  const { missingPage } = reply.data;
  if (typeof missingPage === 'string' && portalState.onPracticeKernel && isStockPage(missingPage, module)) {
    return createUnverifiedFinding(
      t('{seen}: needs a real portal, which has {missingPage}. Run the task there, with --portal.', {
        seen: evidencePrefix,
        missingPage,
      }),
    );
  }
  if (reply.fatal?.message.startsWith('ParseError') && reply.fatal.file === 'the given code') {
    return createUnverifiedFinding(
      t("the check's own PHP does not parse: {message}", { message: reply.fatal.message }),
    );
  }
  if (reply.outcome !== 'ok')
    return createNoFinding(
      t('{name} failed: {message}', { name: evidencePrefix, message: reply.localized }),
      `${symptomPrefix} fails: ${reply.message}`,
    );
  if (reply.data.agents === 0)
    return createNoFinding(t('{seen}: no active agent', { seen: evidencePrefix }), 'The module has no active agent.');

  return checkExpectations(reply.output, check.expectations, {
    evidenceLabel: evidencePrefix,
    symptomLabel: symptomPrefix,
  });
}

function describeCheckSubject(check: OutputCheck): string {
  if (check.kind === 'bx') return `bx.php ${check.args[0]}`;
  return check.kind === 'page' ? t('the page {address}', { address: check.address }) : t('the PHP snippet');
}
