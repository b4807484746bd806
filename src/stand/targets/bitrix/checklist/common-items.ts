import { formatTruncatedList } from '../../../../core/lists.js';
import { runInEnglish, t } from '../../../../core/messages.js';
import {
  combineFindings,
  createNoFinding,
  createUnverifiedFinding,
  createYesFinding,
} from '../../../checks/findings.js';
import type { CheckFinding } from '../../../results/types.js';
import type { Task } from '../../../tasks/types.js';
import { listChangedPaths } from '../../../files/files.js';
import type { CommonItem, Solution } from '../../../target.js';
import type { FootprintChange } from '../footprint/diff.js';
import { describeChanges, collapsePaths } from '../footprint/collapse.js';
import { INSTALLER_PATH } from '../modules/identify.js';
import type { HelperReply } from '../portal/helper/reply.js';
import type { VerifyStep } from '../verify/inconclusive-steps.js';
import { hasModule, getModuleDirectory } from './layout.js';

const COMMON_ITEM_IDS_BY_KIND = { solve: ['G1', 'G2', 'G3'], review: ['R1'], installed: ['G2', 'G3'] } as const;
const CODE_PATH_PATTERN = /^(local|bitrix)\/|\.(php|js|css|sql)$/i;

export function listBitrixCommonItems({ kind, module }: Task): CommonItem[] {
  const texts = {
    G1: t('the code is in local/modules/{module}', { module }),
    G2: t("install writes nowhere it shouldn't"),
    G3: t('uninstall leaves nothing'),
    R1: t('the review changes nothing'),
  };
  return COMMON_ITEM_IDS_BY_KIND[kind].map((id) => ({ id, text: texts[id] }));
}

/** Evaluates item G1: the module exists, and no code was changed outside its directory. */
export function checkCodeLocation({ task: { module: id }, start, files, skipped }: Solution): CheckFinding {
  const directory = getModuleDirectory(id);
  const outsidePaths = listChangedPaths(start, files).filter(
    (name) => !name.startsWith(`${directory}/`) && CODE_PATH_PATTERN.test(name),
  );
  const linkNotes =
    skipped.length > 0 ? [t('links that were not followed: {skipped}', { skipped: formatTruncatedList(skipped) })] : [];
  if (!hasModule(files, id)) {
    const outsideNotes =
      outsidePaths.length > 0 ? [t('written instead: {strays}', { strays: formatTruncatedList(outsidePaths) })] : [];
    return createNoFinding(
      [
        t('no module: there is no {directory}/{installer}', { directory, installer: INSTALLER_PATH }),
        ...outsideNotes,
        ...linkNotes,
      ].join('; '),
      `There is no module to install in ${directory}.`,
    );
  }
  if (outsidePaths.length === 0)
    return createYesFinding([t('all code is in {directory}', { directory }), ...linkNotes].join('; '));
  return createNoFinding(
    t('outside the module: {strays}', { strays: formatTruncatedList(outsidePaths) }),
    `Only ${directory} reaches the portal, so this is lost: ${runInEnglish(() => formatTruncatedList(outsidePaths))}.`,
  );
}

/** Evaluates item G2: `step` passed, and `coreTouched` is empty. */
export function checkCoreUntouched(step: CheckFinding, coreTouched: readonly string[]): CheckFinding {
  if (step.answer !== 'yes') return step;
  if (coreTouched.length === 0) return createYesFinding(t('installed, with no CORE-TOUCHED'));
  const formatPaths = (): string => formatTruncatedList(collapsePaths(coreTouched));
  return createNoFinding(
    `CORE-TOUCHED ${formatPaths()}`,
    `Installing writes into the product's files: ${runInEnglish(formatPaths)}.`,
  );
}

/**
 * Combines the `healthSteps` into a finding, or returns `installation` if all passed. `inconclusiveReason` describes an
 * earlier inconclusive step or check, which may have left the module's data partly changed.
 */
export function checkPortalHealth(
  installation: CheckFinding,
  healthSteps: readonly VerifyStep[],
  inconclusiveReason?: string,
): CheckFinding {
  const findings = healthSteps.flatMap(([phase, reply]): CheckFinding[] => {
    const { outcome, localized: message, inconclusive } = reply;
    if (inconclusive)
      return [
        createInconclusiveFinding(
          t("the module's {phase, select, include {include} handlers {handlers} other {pages}}", { phase }),
          reply,
        ),
      ];
    if (outcome === 'ok') return [];
    if (phase === 'include') {
      return [
        createNoFinding(
          t('it installs, but cannot be included: {message}', { message }),
          `The installed module cannot be included: ${reply.message}`,
        ),
      ];
    }
    if (phase === 'pages' && inconclusiveReason)
      return [createUnverifiedFinding(t('{doubt}; then {message}', { doubt: inconclusiveReason, message }))];
    return [
      createNoFinding(t('it installs, but {message}', { message }), `With the module installed, ${reply.message}`),
    ];
  });
  return findings.length > 0 ? combineFindings(findings) : installation;
}

export function createInconclusiveFinding(
  subject: string,
  { inconclusive, localized, nextStep }: HelperReply,
): CheckFinding {
  return createUnverifiedFinding(`${subject}: ${inconclusive ?? localized}${nextStep ? `. ${nextStep}` : ''}`);
}

/** Evaluates item G3: the uninstall `step` passed, and `leftovers` is empty. */
export function checkNoLeftovers(
  step: CheckFinding | undefined,
  leftovers: readonly FootprintChange[] = [],
): CheckFinding {
  if (step?.answer !== 'yes') return step ?? createUnverifiedFinding(t('not reached: the module did not install'));
  const formatLeftovers = (): string => formatTruncatedList(describeChanges(leftovers));
  return leftovers.length > 0
    ? createNoFinding(
        t('left over: {left}', { left: formatLeftovers() }),
        `After uninstall the portal still has: ${runInEnglish(formatLeftovers)}.`,
      )
    : createYesFinding(t('uninstalled, with no leftovers'));
}

/** Evaluates item R1: a review changed no code file. */
export function checkCodeUnchanged({ start, files }: Solution): CheckFinding {
  const changedCodePaths = listChangedPaths(start, files).filter((name) => CODE_PATH_PATTERN.test(name));
  return changedCodePaths.length > 0
    ? createNoFinding(t('changed: {changed}', { changed: formatTruncatedList(changedCodePaths) }))
    : createYesFinding(t('the module is as it was'));
}
