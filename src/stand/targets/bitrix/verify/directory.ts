import { t } from '../../../../core/messages.js';
import { readDirectoryTree } from '../../../files/read-directory.js';
import { detectModuleRequirements } from '../modules/requirements.js';
import type { DeployOptions, PortalSession } from '../portal/session.js';
import { classifyCoreFiles } from './core-files.js';
import { createRequirementClassifier, classifyMissingFunctions } from './unmet-requirements.js';
import { checkHealth } from './health.js';
import type { VerifyStep } from './inconclusive-steps.js';
import { buildVerifyResult, type VerifyResult } from './result.js';

export interface VerifyDirectoryOptions extends DeployOptions {
  /** Enforces the standard's list of allowed paths. */
  strict?: boolean;
  timeout?: number;
  onNotice?: (text: string) => void;
}

/**
 * Runs the life cycle of the module in `directory` on a portal at its baseline. The caller resets or closes the session
 * afterwards.
 */
export async function verifyModuleDirectory(
  session: PortalSession,
  directory: string,
  options: VerifyDirectoryOptions,
): Promise<VerifyResult> {
  const { id } = options;
  const { rules, portal, standIns } = session;
  const { skipped } = await session.deploy(directory, options);
  if (skipped.length > 0)
    options.onNotice?.(
      t('Not copied, because they are not files inside the module: {skipped}.', { skipped: skipped.join(', ') }),
    );
  const requirements = detectModuleRequirements(readDirectoryTree(directory));
  const classifyFailure = createRequirementClassifier(session, { id, dir: directory, needs: requirements });

  const installReply = await classifyMissingFunctions(
    session,
    classifyFailure(await session.install(id, options.timeout)),
    requirements,
  );
  const steps: VerifyStep[] = [['install', installReply]];
  const warnings: string[] = [];
  const footprint = await session.computeFootprint();
  const changes = [...footprint];
  const installed = installReply.outcome === 'ok';
  let leftovers: VerifyResult['leftovers'] = [];
  if (installed) {
    const health = await checkHealth(session, id, { footprint, classifyFailure });
    const agentsReply = classifyFailure(await session.runAgents(id));
    if (footprint.some(({ kind }) => kind === 'agent' || kind === 'event'))
      changes.push(...(await session.computeFootprint()));
    const uninstallReply = classifyFailure(await session.uninstall(id));
    steps.push(...health.steps, ['agents', agentsReply], ['uninstall', uninstallReply]);
    warnings.push(...health.warnings);
    const finalFootprint = await session.computeFootprint();
    changes.push(...finalFootprint);
    // What an interrupted uninstall did not remove is not the module's defect.
    if (uninstallReply.outcome === 'ok' || !uninstallReply.inconclusive)
      leftovers = rules.findLeftovers(finalFootprint, id);
  }
  const core = classifyCoreFiles(
    id,
    { touched: rules.listTouchedCoreFiles(changes, id), changes, leftovers },
    options.strict,
  );
  warnings.push(...core.warnings);
  return buildVerifyResult({ module: id, portal, standIns, installed, ...core, leftovers, footprint, warnings }, steps);
}
