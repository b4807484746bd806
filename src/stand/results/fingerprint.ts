import type { AttemptResult, Fingerprint, RunRecord } from './types.js';

/** The parts that affect the solver's output. `GRADING_PARTS` affect only how it is graded. */
export const SOLVER_PARTS = ['basis', 'endpoint', 'agent', 'start', 'rounds', 'sandbox'] as const;
export const GRADING_PARTS = ['tests', 'fixtures', 'checklist', 'portal', 'judge'] as const;

export type FingerprintPart = keyof Fingerprint;

/** Returns the digests of everything that `result` depends on. A part that was not recorded is absent. */
export function getFingerprint({ settings }: Pick<RunRecord, 'settings'>, result: AttemptResult): Fingerprint {
  return {
    ...getSettingsFingerprint(settings),
    basis: result.work?.basis,
    portal: result.portal,
    ...result.work?.fingerprint,
    ...result.fingerprint,
  };
}

export function getSettingsFingerprint({ rounds = 0, sandbox }: RunRecord['settings']): Fingerprint {
  return { rounds: String(rounds), sandbox: String(sandbox) };
}

/**
 * Returns the `parts` that both fingerprints record with different values. Every reuse of a stored result checks this.
 */
export function findChangedParts(
  stored: Fingerprint,
  current: Fingerprint,
  parts: readonly FingerprintPart[],
): FingerprintPart[] {
  return parts.filter(
    (part) => stored[part] !== undefined && current[part] !== undefined && stored[part] !== current[part],
  );
}

/**
 * Returns the external services of the completed `results` that differ from `getCurrent(solver)`. An attempt that ended
 * in an outage is ignored, so a wrong URL can be corrected before `--resume`.
 */
export function findChangedServices(
  results: readonly AttemptResult[],
  getCurrent: (solver: string | undefined) => Fingerprint,
): FingerprintPart[] {
  const changed = results
    .filter(({ outage }) => !outage)
    .flatMap(({ work, fingerprint }) =>
      findChangedParts({ ...work?.fingerprint, ...fingerprint }, getCurrent(work?.solver), [
        'endpoint',
        'agent',
        'judge',
      ]),
    );
  return [...new Set(changed)];
}
