import path from 'node:path';
import { CannotCheckError, getErrorMessage } from '../../../../core/errors.js';
import { runInEnglish, t } from '../../../../core/messages.js';
import type { Task } from '../../../tasks/types.js';
import type { Files } from '../../../files/files.js';
import { readFixtureFiles } from '../../../workspace/start.js';
import type { Observations, Solution, TargetSessionOptions, TargetSession, Workspace } from '../../../target.js';
import { resolvePortal } from '../portal/specifier.js';
import { allowsReinstall } from './task-syntax.js';
import type { ReinstallResult } from '../verify/installed.js';
import { checkNoLeftovers } from './common-items.js';
import { toReinstallObservations } from './reinstall.js';
import { selectTaskLibraries, BITRIX_LIBRARY_DIRECTORY, getModuleDirectory } from './layout.js';
import { deployWithFixtures, runLifeCycle, type LifeCyclePlan } from './life-cycle.js';
import { SharedPortal } from './shared-portal.js';
import { PHASES, listPortalChecks } from './types.js';

/** Runs solutions on one portal, which starts on first use. */
export class BitrixSession implements TargetSession {
  private readonly portal: SharedPortal;
  private readonly portalName: string;

  constructor(private readonly options: TargetSessionOptions) {
    const { project, libraries, timeout, signal, onNotice } = options;
    const { name, isEphemeral } = resolvePortal(project, options.portal);
    this.portalName = name;
    if (options.keep && isEphemeral) {
      const cause = t('The practice portal lasts only as long as the command, so --keep would keep nothing.');
      throw new CannotCheckError(cause, t('Add --portal docker:CONTAINER or --portal local:DOCROOT.'));
    }
    // A stored run names the config's portal as the config does, so its path is relative to the config's directory.
    const portal = options.portal === project.config.stand?.portal ? undefined : options.portal;
    this.portal = new SharedPortal({ project, portal, timeout, signal, onNotice, libraries });
  }

  async prepare(task: Task, files: Files): Promise<Workspace> {
    if (needsPortal(task)) await this.portal.use((session) => session.requireAbsent(task.module));
    const { file, libraries, copies } = this.options;
    const readOnly = copies.getMounts(BITRIX_LIBRARY_DIRECTORY, selectTaskLibraries(task, file, libraries));
    return { files, directories: ['local/modules'], readOnly, scratch: [] };
  }

  async run(solution: Solution): Promise<Observations> {
    const { task } = solution;
    if (task.kind === 'installed') {
      const reinstallModule = (): Promise<ReinstallResult> => this.portal.reinstall(task.module, allowsReinstall(task));
      // A judge reads the result's errors and warnings.
      return toReinstallObservations(await (this.options.judged ? runInEnglish(reinstallModule) : reinstallModule()));
    }
    if (!needsPortal(task)) return { findings: new Map() };
    const plan = this.createLifeCyclePlan(solution);
    const { steps, installation, ...record } = await this.portal.use((session) => runLifeCycle(session, plan));
    // The judge needs the output of every phase. The extra phases run in a separate life cycle, so that --judge changes
    // no check's answer.
    const hasSkippedPhases = steps.install?.answer === 'yes' && PHASES.some((phase) => !steps[phase]);
    if (this.options.judged && hasSkippedPhases && task.items.some(({ checks }) => checks.length === 0)) {
      const { outputs } = await this.portal.use((session) =>
        runLifeCycle(session, { ...plan, checks: [], everyPhase: true }),
      );
      record.outputs = new Map([...outputs, ...record.outputs]);
    }
    const findings: Observations['findings'] = new Map(record.findings);
    findings.set('G2', installation).set('G3', checkNoLeftovers(steps.uninstall, record.leftovers));
    return { ...record, findings };
  }

  async close(keptSolution?: Solution): Promise<void> {
    await this.portal.close({ keep: keptSolution && (await this.keepInstalled(keptSolution)) });
    this.options.copies.remove();
  }

  private createLifeCyclePlan({ task, dir: directory }: Solution): LifeCyclePlan {
    return {
      module: task.module,
      dir: path.join(directory, getModuleDirectory(task.module)),
      fixtures: Object.fromEntries(readFixtureFiles(this.options.file, task.fixtures)),
      checks: listPortalChecks(task),
    };
  }

  private async keepInstalled(solution: Solution): Promise<boolean> {
    const { id, module } = solution.task;
    try {
      const { outcome, localized: message } = await this.portal.use(async (session) => {
        await deployWithFixtures(session, this.createLifeCyclePlan(solution));
        return session.install(module);
      });
      const portal = this.portalName;
      this.options.onNotice?.(
        outcome === 'ok'
          ? t('{module} from task {id} is installed on {portal}. The next run removes it.', { module, id, portal })
          : t(
              '{module} from task {id} did not install ({message}), and is left on {portal}. The next run removes it.',
              { module, id, message, portal },
            ),
      );
      return true;
    } catch (error) {
      this.options.onNotice?.(
        t('{module} was not left on {portalName}: {error}', {
          module,
          portalName: this.portalName,
          error: getErrorMessage(error),
        }),
      );
      return false;
    }
  }
}

function needsPortal(task: Task): boolean {
  return task.kind !== 'review' || listPortalChecks(task).length > 0;
}
