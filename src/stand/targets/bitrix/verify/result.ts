import type { ExitStatus } from '../../../../core/errors.js';
import type { FootprintChange } from '../footprint/diff.js';
import type { Gap } from '../portal/helper/gaps.js';
import type { LibraryInstallError } from '../portal/state/deploy.js';
import { markInconclusive, listReplyWarnings, type HelperReply } from '../portal/helper/reply.js';
import {
  selectConclusiveDefects,
  propagateInconclusiveSteps,
  type VerifyPhase,
  type VerifyStep,
} from './inconclusive-steps.js';

export interface VerifyResult {
  module: string;
  portal: string;
  /** The user's own stand-ins that the practice portal ran with. */
  standIns?: readonly string[];
  verdict: 'clean' | 'defects' | 'inconclusive';
  installed: boolean;
  coreTouched: string[];
  leftovers: FootprintChange[];
  /** Failures, and the reasons why steps were inconclusive. */
  errors: string[];
  /** Observations that deserve attention but do not prove a defect. */
  warnings: string[];
  /** The APIs that a step requested from the practice portal and that only a real portal has. */
  gaps: Omit<Gap, 'incidental'>[];
  /** Advice on how to make the inconclusive steps conclusive. */
  nextSteps: string[];
  /** What the installation changed. */
  footprint: FootprintChange[];
  steps: { phase: VerifyPhase; outcome: HelperReply['outcome']; requests?: number; inconclusive?: string }[];
}

export interface VerifyObservations extends Pick<
  VerifyResult,
  'module' | 'portal' | 'standIns' | 'installed' | 'coreTouched' | 'leftovers' | 'footprint' | 'warnings'
> {
  /** True if an existing core file was changed or deleted. */
  coreHarmed: boolean;
}

export const VERIFY_EXIT_STATUSES: Record<VerifyResult['verdict'], ExitStatus> = {
  clean: 0,
  defects: 1,
  inconclusive: 2,
};

export function buildVerifyResult(
  { coreHarmed, ...observed }: VerifyObservations,
  executedSteps: readonly VerifyStep[],
): VerifyResult {
  const replies = propagateInconclusiveSteps(executedSteps);
  const errors = replies.flatMap(([phase, { outcome, localized, inconclusive }]) => {
    if (inconclusive) return [`${phase}: ${inconclusive}`];
    return outcome === 'ok' ? [] : localized.split('\n').map((line) => `${phase}: ${line}`);
  });
  const warnings = replies.flatMap(([phase, reply]) => listReplyWarnings(reply).map((text) => `${phase}: ${text}`));
  const steps = replies.map(([phase, { outcome, data, inconclusive }]) => {
    return { phase, outcome, requests: data.steps as number | undefined, inconclusive };
  });
  const gaps = replies.flatMap(([, reply]) => reply.gaps.map(({ api, file, line }) => ({ api, file, line })));
  const conclusiveDefects = selectConclusiveDefects(replies, observed, coreHarmed);
  const hasFailedStep = steps.some(({ outcome, inconclusive }) => outcome !== 'ok' && !inconclusive);
  const hasDefects = hasFailedStep || conclusiveDefects.coreTouched.length + conclusiveDefects.leftovers.length > 0;
  // A `defects` verdict lists only conclusive evidence. Otherwise every observation may help.
  const { coreTouched, leftovers } = hasDefects ? conclusiveDefects : observed;
  return {
    verdict: hasDefects ? 'defects' : steps.some(({ inconclusive }) => inconclusive) ? 'inconclusive' : 'clean',
    ...observed,
    coreTouched: [...new Set(coreTouched)].sort(),
    leftovers,
    errors,
    warnings: [...warnings, ...observed.warnings],
    gaps: [...new Map(gaps.map((gap) => [gap.api, gap])).values()],
    nextSteps: [...new Set(replies.flatMap(([, { nextStep }]) => nextStep ?? []))],
    steps,
  };
}

export function buildLibraryFailureResult(
  subject: Pick<VerifyResult, 'module' | 'portal'>,
  error: LibraryInstallError,
): VerifyResult {
  const emptyObservations = {
    installed: false,
    coreTouched: [],
    coreHarmed: false,
    leftovers: [],
    footprint: [],
    warnings: [],
  };
  return buildVerifyResult({ ...subject, ...emptyObservations }, [
    ['libraries', markInconclusive(error.reply, error.message, error.nextStep)],
  ]);
}
