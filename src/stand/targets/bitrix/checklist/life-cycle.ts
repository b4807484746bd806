import { runInEnglish, t } from '../../../../core/messages.js';
import { describeChange, type FootprintChange } from '../footprint/diff.js';
import { markInconclusive, toEnglishReply, listReplyWarnings, type HelperReply } from '../portal/helper/reply.js';
import type { PortalSession } from '../portal/session.js';
import { classifyStepReply } from '../portal/helper/classify-step.js';
import type { CheckFinding, GradingResult } from '../../../results/types.js';
import { PHASES, type Phase, type PortalCheck } from './types.js';
import { checkHealth } from '../verify/health.js';
import { checkCoreUntouched, checkPortalHealth, createInconclusiveFinding } from './common-items.js';
import {
  combineFindings,
  createNoFinding,
  createUnverifiedFinding,
  createYesFinding,
} from '../../../checks/findings.js';
import { requestCheckOutput, checkFootprint, checkOutput, formatAfterPhase } from './portal-checks.js';

export interface LifeCyclePlan {
  module: string;
  /** The module's directory on the host. */
  dir: string;
  fixtures: Record<string, Buffer>;
  checks: readonly PortalCheck[];
  /** Runs the `agents` and `upgrade` phases even if no check refers to them. */
  everyPhase?: boolean;
}

export interface LifeCycleResult extends Pick<GradingResult, 'footprints' | 'coreTouched' | 'leftovers' | 'standIns'> {
  /** The finding of each step that was reached. */
  steps: Partial<Record<Phase, CheckFinding>>;
  /** The finding for item G2, which covers the installation. */
  installation: CheckFinding;
  findings: Map<PortalCheck, CheckFinding>;
  /** The portal's outputs by name, for users and for the judge. */
  outputs: Map<string, string>;
}

const SESSION_METHOD_BY_PHASE = {
  install: 'install',
  agents: 'runAgents',
  upgrade: 'upgrade',
  uninstall: 'uninstall',
} as const;

export async function deployWithFixtures(
  session: PortalSession,
  plan: Pick<LifeCyclePlan, 'module' | 'dir' | 'fixtures'>,
): Promise<void> {
  await session.deployFixtures(plan.fixtures);
  await session.deploy(plan.dir, { id: plan.module });
}

/** Runs the phases from install to uninstall, and the checks of each phase. The portal must be at its baseline. */
export async function runLifeCycle(session: PortalSession, plan: LifeCyclePlan): Promise<LifeCycleResult> {
  const record: LifeCycleResult = {
    standIns: session.standIns,
    steps: {},
    footprints: {},
    installation: createUnverifiedFinding(t('not tried')),
    findings: new Map(),
    outputs: new Map(),
  };
  const isPhaseNeeded = (phase: Phase): boolean =>
    plan.everyPhase ||
    phase === 'install' ||
    phase === 'uninstall' ||
    plan.checks.some((check) => check.phase === phase);
  // An inconclusive step may have left the portal partly changed, and so may be the cause of any later "no".
  let inconclusiveReason: string | undefined;
  /** The core files that are touched after the module's handlers and agents have run. */
  let lateCoreFiles: string[] = [];
  const propagateInconclusive = (finding: CheckFinding): CheckFinding => {
    if (finding.answer === 'unverified') inconclusiveReason ??= finding.evidence;
    return inconclusiveReason && finding.answer === 'no'
      ? createUnverifiedFinding(t('{doubt}; then {message}', { doubt: inconclusiveReason, message: finding.evidence }))
      : finding;
  };

  // Runs the checks that `stand verify` runs between install and uninstall.
  const checkInstalledModule = async (): Promise<void> => {
    const footprint = record.footprints.install!;
    const { steps, englishWarnings } = await checkHealth(session, plan.module, { footprint });
    if (englishWarnings.length > 0) record.outputs.set('warnings', englishWarnings.join('\n'));
    record.installation = checkPortalHealth(record.installation, steps, inconclusiveReason);
    if (record.installation.answer === 'no' || !footprint.some(({ kind }) => kind === 'agent' || kind === 'event'))
      return;
    const agentsReply = record.steps.agents ? undefined : await session.runAgents(plan.module);
    if (agentsReply && (agentsReply.inconclusive ?? agentsReply.outcome !== 'ok')) {
      record.installation = combineFindings([
        record.installation,
        propagateInconclusive(toStepFinding('agents', agentsReply)),
      ]);
    }
    if (inconclusiveReason) return;
    lateCoreFiles = session.rules.listTouchedCoreFiles(await session.computeFootprint(), plan.module);
    if (lateCoreFiles.length > 0) record.installation = checkCoreUntouched(record.installation, lateCoreFiles);
  };

  await deployWithFixtures(session, plan);
  for (const phase of PHASES.filter(isPhaseNeeded)) {
    // Runs last, so that no check observes the side effects of the stand's own page requests.
    if (phase === 'uninstall' && record.installation.answer === 'yes') await checkInstalledModule();
    const reply = await session[SESSION_METHOD_BY_PHASE[phase]](plan.module);
    const step = (record.steps[phase] = propagateInconclusive(toStepFinding(phase, reply)));
    const footprint = (record.footprints[phase] = await session.computeFootprint());
    record.outputs.set(`step-${phase}`, `${describeStepInEnglish(phase, reply)}\n${reply.output}`);
    record.outputs.set(
      `footprint-${phase}`,
      runInEnglish(() => footprint.map(formatFootprintLine).join('\n') || `no entries ${formatAfterPhase(phase)}`),
    );
    if (phase === 'install') record.installation = assessInstallation(session, plan.module, step, footprint);
    // An upgrade runs the installer too, and a later uninstall may hide what it wrote.
    if (phase === 'upgrade' && record.installation.answer === 'yes' && !inconclusiveReason) {
      record.installation = checkCoreUntouched(
        record.installation,
        session.rules.listTouchedCoreFiles(footprint, plan.module),
      );
    }
    if (phase === 'uninstall' && step.answer !== 'unverified') {
      const leftovers = session.rules.findLeftovers(footprint, plan.module);
      if (inconclusiveReason && leftovers.length > 0)
        record.steps.uninstall = createUnverifiedFinding(inconclusiveReason);
      else record.leftovers = leftovers;
    }
    for (const [index, check] of plan.checks.entries()) {
      if (check.phase !== phase) continue;
      if (step.answer !== 'yes' || check.kind === 'step') record.findings.set(check, step);
      else if (check.kind === 'footprint')
        record.findings.set(check, propagateInconclusive(checkFootprint(check, footprint)));
      else {
        const checkReply = await requestCheckOutput(check, session, plan.module);
        const finding = checkOutput(check, checkReply, plan.module, session.portalState);
        record.outputs.set(`check-${index + 1}-${check.kind}`, `${checkReply.output}\n${checkReply.message}`);
        // A bx.php command is read-only and a missing page never ran, so neither makes later results inconclusive.
        const isHarmless = check.kind === 'bx' || checkReply.data.missingPage !== undefined;
        record.findings.set(
          check,
          isHarmless && finding.answer === 'unverified' ? finding : propagateInconclusive(finding),
        );
      }
    }
    if (phase === 'install' && step.answer !== 'yes') break;
  }
  for (const check of plan.checks) {
    if (!record.findings.has(check)) record.findings.set(check, record.steps.install!);
  }
  const touchedFiles = Object.values(record.footprints).flatMap((changes) =>
    session.rules.listTouchedCoreFiles(changes, plan.module),
  );
  return { ...record, coreTouched: [...new Set([...touchedFiles, ...lateCoreFiles])].sort() };
}

function assessInstallation(
  session: PortalSession,
  id: string,
  step: CheckFinding,
  footprint: FootprintChange[],
): CheckFinding {
  // A gap of the practice portal can explain an added file, but not a changed or deleted core file.
  const isConclusive = step.answer === 'unverified' && session.rules.hasModifiedCoreFile(footprint);
  return checkCoreUntouched(
    isConclusive ? createYesFinding(step.evidence) : step,
    session.rules.listTouchedCoreFiles(footprint, id),
  );
}

function toStepFinding(phase: Phase, reply: HelperReply): CheckFinding {
  const { outcome, localized: message, inconclusive, data } = reply;
  const name = describePhase(phase);
  if (inconclusive) return createInconclusiveFinding(name, reply);
  if (outcome !== 'ok')
    return createNoFinding(
      t('{name} failed: {message}', { name, message }),
      `On the portal, ${runInEnglish(() => describePhase(phase))} fails: ${reply.message}`,
    );
  if (phase !== 'agents')
    return createYesFinding([t('{name} went through', { name }), ...listReplyWarnings(reply)].join('; '));
  const agentCount = Number(data.agents);
  return agentCount > 0
    ? createYesFinding(t('{count, plural, one {# agent} other {# agents}} ran', { count: agentCount }))
    : createNoFinding(t('no active agent'), 'The module has no active agent.');
}

function describeStepInEnglish(phase: Phase, reply: HelperReply): string {
  return runInEnglish(() => {
    const step = classifyStepReply(toEnglishReply(reply));
    // Only an incomplete library installation cannot be derived from the reply.
    const reason = step.inconclusive ?? (reply.inconclusive && `${step.message}; a library may not be fully installed`);
    return toStepFinding(phase, { ...markInconclusive(step, reason, step.nextStep), records: [] }).evidence;
  });
}

function describePhase(phase: Phase): string {
  return t(
    '{phase, select, install {install} agents {running the agents} upgrade {an upgrade (DoInstall over the installed module)} other {uninstall}}',
    { phase },
  );
}

function formatFootprintLine(change: FootprintChange): string {
  const { VALUE: value, AGENT_INTERVAL: interval } = change.values ?? {};
  return (
    describeChange(change) + (value === undefined ? '' : ` = ${value}`) + (interval ? ` interval=${interval}` : '')
  );
}
