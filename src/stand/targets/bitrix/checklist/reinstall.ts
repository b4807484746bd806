import { runInEnglish, t } from '../../../../core/messages.js';
import { applyNoStyle } from '../../../../output/terminal.js';
import { createNoFinding, createUnverifiedFinding, createYesFinding } from '../../../checks/findings.js';
import type { CheckFinding } from '../../../results/types.js';
import type { Observations } from '../../../target.js';
import { describeChange } from '../footprint/diff.js';
import type { ReinstallResult } from '../verify/installed.js';
import type { VerifyPhase } from '../verify/inconclusive-steps.js';
import { formatVerifyResult } from '../verify/format.js';
import { checkCoreUntouched, checkNoLeftovers } from './common-items.js';

/** Converts the result of `stand verify --installed` to checklist findings, for a task with no phrase. */
export function toReinstallObservations(result: ReinstallResult): Observations {
  const { coreTouched, leftovers, footprint, errors, standIns } = result;
  const getStepFinding = (phase: VerifyPhase): CheckFinding => {
    if (result.verdict === 'inconclusive') return createUnverifiedFinding(errors.join('; '));
    const { outcome, inconclusive } = result.steps.find((entry) => entry.phase === phase) ?? {};
    if (inconclusive) return createUnverifiedFinding(`${phase}: ${inconclusive}`);
    if (outcome === undefined) return createUnverifiedFinding(t('not reached: the module did not uninstall'));
    return outcome === 'ok'
      ? createYesFinding(phase)
      : createNoFinding(errors.filter((error) => error.startsWith(phase)).join('; '));
  };
  const failures = result.steps.filter(({ phase, outcome }) => phase !== 'uninstall' && outcome !== 'ok');
  const decisiveFailure = failures.find(({ inconclusive }) => !inconclusive) ?? failures[0];
  const findings = new Map([
    [
      'G2',
      checkCoreUntouched(
        decisiveFailure ? getStepFinding(decisiveFailure.phase) : getStepFinding('install'),
        coreTouched,
      ),
    ],
    ['G3', checkNoLeftovers(getStepFinding('uninstall'), leftovers)],
  ]);
  const outputs = new Map([
    ['reinstall', runInEnglish(() => formatVerifyResult(result, applyNoStyle))],
    ['footprint-install', runInEnglish(() => footprint.map(describeChange).join('\n'))],
  ]);
  return { findings, outputs, standIns, coreTouched, leftovers, footprints: { install: footprint } };
}
