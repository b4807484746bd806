import { t } from '../../../../core/messages.js';
import type { FootprintChange } from '../footprint/diff.js';
import { markInconclusive, type HelperReply } from '../portal/helper/reply.js';

export type VerifyPhase = 'libraries' | 'install' | 'include' | 'handlers' | 'pages' | 'agents' | 'uninstall';
export type VerifyStep = readonly [VerifyPhase, HelperReply];

interface ObservedDefects {
  coreTouched: string[];
  leftovers: FootprintChange[];
}

/** The phases that exercise an installed module. None depends on another. */
const INDEPENDENT_PHASES: readonly VerifyPhase[] = ['handlers', 'pages', 'agents'];

/**
 * Marks the failures that follow an inconclusive step as inconclusive, since that step may have left the module partly
 * installed.
 */
export function propagateInconclusiveSteps(steps: readonly VerifyStep[]): VerifyStep[] {
  return steps.map(([phase, reply], index): VerifyStep => {
    const [cause] =
      steps
        .slice(0, index)
        .find(
          ([earlierPhase, { inconclusive }]) =>
            inconclusive && !(INDEPENDENT_PHASES.includes(earlierPhase) && INDEPENDENT_PHASES.includes(phase)),
        ) ?? [];
    // Whether a method is static and public depends only on the code, not on earlier steps.
    const isConclusive = reply.parts.some(({ outcome, data }) => outcome === 'failed' && data.loaded);
    if (!cause || reply.outcome === 'ok' || reply.inconclusive || isConclusive) return [phase, reply];
    return [
      phase,
      markInconclusive(
        reply,
        t('failed, perhaps only because "{cause}" did not run in full: {message}', { cause, message: reply.localized }),
      ),
    ];
  });
}

/** Returns the touched core files and leftovers that no inconclusive step can explain. */
export function selectConclusiveDefects(
  steps: readonly VerifyStep[],
  observed: ObservedDefects & { footprint: FootprintChange[] },
  coreHarmed: boolean,
): ObservedDefects {
  const inconclusivePhases = steps.flatMap(([phase, { inconclusive }]) => (inconclusive ? [phase] : []));
  if (inconclusivePhases.length === 0) return observed;
  const installedNames = new Set(observed.footprint.map(({ name }) => name));
  const wasFullyInstalled = inconclusivePhases.every(
    (phase) => phase === 'uninstall' || INDEPENDENT_PHASES.includes(phase),
  );
  // An agent may be designed to delete itself. A handler is removed by name, whatever else the install skipped.
  const isConclusiveLeftover = ({ kind }: FootprintChange): boolean =>
    wasFullyInstalled ? kind !== 'agent' : kind === 'event';
  const wasFullyRemoved = !inconclusivePhases.includes('uninstall') && !inconclusivePhases.includes('include');
  return {
    coreTouched: observed.coreTouched.filter((path) => coreHarmed || (wasFullyInstalled && installedNames.has(path))),
    leftovers: observed.leftovers.filter(
      (change) => wasFullyRemoved && installedNames.has(change.name) && isConclusiveLeftover(change),
    ),
  };
}
