import { resolvePackagePath } from '../../../../core/paths.js';
import { withPortalSession, type PortalSessionOptions, type WithPortalProblem } from '../portal/session.js';
import { verifyModuleDirectory } from './directory.js';
import { findProbeMismatches, PROBES } from './probes.js';
import type { VerifyResult } from './result.js';

export interface ProbeResult {
  probe: string;
  verdict: VerifyResult['verdict'];
  passed: boolean;
  mistakes: string[];
}

export interface SelftestResult {
  portal: string;
  standIns?: readonly string[];
  passed: boolean;
  probes: ProbeResult[];
}

/**
 * Checks that the stand reports the expected result for each probe module on this portal, and can revert its changes.
 */
export function runSelftest(
  options: PortalSessionOptions,
  onProbe: (result: ProbeResult) => void,
): Promise<WithPortalProblem<SelftestResult>> {
  return withPortalSession(options, async (session) => {
    const probes: ProbeResult[] = [];
    for (const probe of PROBES) {
      const { name, timeout } = probe;
      const result = await verifyModuleDirectory(session, resolvePackagePath('stand/probes', name), {
        id: `bxshef.${name}`,
        timeout,
      });
      await session.reset();
      const mismatches = findProbeMismatches(probe, result);
      const probeResult = {
        probe: name,
        verdict: result.verdict,
        passed: mismatches.length === 0,
        mistakes: mismatches,
      };
      probes.push(probeResult);
      onProbe(probeResult);
    }
    return { portal: session.portal, standIns: session.standIns, passed: probes.every(({ passed }) => passed), probes };
  });
}
