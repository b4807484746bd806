import { realpathSync } from 'node:fs';
import { CannotCheckError, getErrorMessage } from '../../../../core/errors.js';
import { t } from '../../../../core/messages.js';
import { isPathInside } from '../../../../core/paths.js';
import { diffSnapshots, type FootprintChange } from '../footprint/diff.js';
import { FootprintRules, isPathChange } from '../footprint/rules.js';
import { type Snapshot } from '../footprint/snapshot.js';
import { readDirectoryTree } from '../../../files/read-directory.js';
import { validateModuleId } from '../modules/identify.js';
import type { ModuleRoot } from '../modules/module-root.js';
import { PortalBaseline, type BaselineOptions, type PortalState } from './state/baseline.js';
import { PortalConnection, type ConnectionOptions } from './helper/connection.js';
import { applyEditsOrThrow, copyModule, createWriteEdit } from './state/deploy.js';
import type { HelperReply } from './helper/reply.js';
import { classifyStepReply } from './helper/classify-step.js';
import { listParentPaths, trimSlashes } from '../../../files/paths.js';

export type PortalSessionOptions = ConnectionOptions & BaselineOptions;

export interface DeployOptions {
  id: string;
  into?: ModuleRoot;
  /** An untrusted directory that contains the module. The module's directory must not be a symbolic link out of it. */
  within?: string;
}

/** `portalProblem` says why the portal could not be restored to its original state. */
export type WithPortalProblem<Result> = Result & { portalProblem?: string };

export async function withPortalSession<Result extends object>(
  options: PortalSessionOptions,
  callback: (session: PortalSession) => Promise<Result>,
): Promise<WithPortalProblem<Result>> {
  const session = await PortalSession.open(options);
  try {
    const result = await callback(session);
    return { ...result, portalProblem: await session.close() };
  } finally {
    const problem = await session.close();
    if (problem) options.onNotice?.(problem);
  }
}

/** A locked portal with its libraries installed, which can be reset any number of times. Use it for one task at a time. */
export class PortalSession {
  /** Modules deployed or installed since the last reset. */
  private readonly modules = new Set<string>();
  private readonly deployedDirectories = new Set<string>();
  private readonly fixtures = new Set<string>();
  private closePromise: Promise<string | undefined> | undefined;
  private resumeBackground: (() => Promise<void>) | undefined;
  private readonly baselineManager: PortalBaseline;
  readonly rules: FootprintRules;

  private constructor(
    private readonly connection: PortalConnection,
    options: PortalSessionOptions,
  ) {
    this.rules = new FootprintRules(options.project.config.stand);
    this.baselineManager = new PortalBaseline(connection, options, (change) =>
      this.rules.isMasked(change, this.modules),
    );
  }

  static async open(options: PortalSessionOptions): Promise<PortalSession> {
    const session = new PortalSession(await PortalConnection.open(options), options);
    try {
      session.resumeBackground = await session.connection.portal.pauseBackground?.();
      await session.baselineManager.initialize();
      return session;
    } catch (error) {
      const problem = await session.close();
      if (problem) options.onNotice?.(problem);
      throw error;
    }
  }

  /** The portal's name in the syntax of `--portal`. Every result should include it. */
  get portal(): string {
    return this.connection.portal.name;
  }

  get standIns(): readonly string[] | undefined {
    return this.connection.portal.standIns;
  }

  /** The PHP version and page results at the baseline. */
  get portalState(): PortalState {
    return this.baselineManager.portalState;
  }

  /** The state that `reset` returns to. */
  get baseline(): Snapshot {
    return this.baselineManager.snapshot;
  }

  /** Throws if the portal itself failed during this session, so that no result of it is attributed to a module. */
  requireNoOutage(): void {
    const { outage } = this.connection;
    if (outage === undefined) return;
    throw new CannotCheckError(
      t('The portal {portal} failed: {outage}', { portal: this.portal, outage }),
      t('Check the portal, its database and its free disk space.'),
    );
  }

  /** Returns true if module `id` was installed at the baseline. */
  hasModule(id: string): boolean {
    return this.baseline.tables.get('b_module')?.rows?.some((row) => row.ID === id) ?? false;
  }

  /** Throws if module `id` was on the portal before this session, or was installed as a library. */
  requireAbsent(id: string): void {
    if (['local', 'bitrix'].some((moduleRoot) => this.baseline.directories.has(`${moduleRoot}/modules/${id}`))) {
      throw new CannotCheckError(
        t('The portal {portal} already has a module {id}, which was left as it is.', { portal: this.portal, id }),
        t('Remove it from the portal, or check that copy: bxshef stand verify --installed {id}', { id }),
      );
    }
  }

  /** Copies the module in `directory` to the portal, replacing an earlier deployment. Returns the skipped paths. */
  async deploy(directory: string, { id, into = 'local', within }: DeployOptions): Promise<{ skipped: string[] }> {
    const portalDirectory = `${into}/modules/${validateModuleId(id)}`;
    if (within && !isPathInside(realpathSync(within), realpathSync(directory))) {
      throw new CannotCheckError(
        t('{dir} is a link that leads out of {within}.', { dir: directory, within }),
        t('Put the module itself there.'),
      );
    }
    this.requireAbsent(id);
    const module = readDirectoryTree(directory);
    this.modules.add(id);
    this.deployedDirectories.add(portalDirectory);
    await copyModule(this.connection, module, portalDirectory);
    return { skipped: module.skipped };
  }

  /** Writes `files`, keyed by path from the document root. They are excluded from footprints until the next reset. */
  async deployFixtures(files: Readonly<Record<string, string | Buffer>>): Promise<void> {
    const entries = Object.entries(files).map(([path, content]) => [trimSlashes(path), Buffer.from(content)] as const);
    for (const [path] of entries) this.fixtures.add(path);
    await applyEditsOrThrow(
      this.connection,
      entries.map(([path, content]) => createWriteEdit(path, content)),
    );
  }

  /** Runs `callback`, and excludes the files that it adds under `upload/` from every footprint until the next reset. */
  async runIgnoringUploads<Result>(callback: () => Promise<Result>): Promise<Result> {
    const before = await this.takeSnapshot();
    const result = await callback();
    for (const { kind, name, change } of this.diff(before, await this.takeSnapshot()))
      if (kind === 'file' && change === 'added' && name.startsWith('upload/')) this.fixtures.add(name);
    return result;
  }

  install(id: string, timeout?: number): Promise<HelperReply> {
    return this.runModuleCommand('install', id, timeout);
  }

  upgrade(id: string): Promise<HelperReply> {
    return this.runModuleCommand('upgrade', id);
  }

  /** Runs the module's agents, including those added since the baseline with a missing or misspelled module id. */
  runAgents(id: string): Promise<HelperReply> {
    return this.runModuleCommand('run-agent', id, undefined, { earlierAgents: this.getBaselineRowIds('b_agent') });
  }

  /** Checks that each handler of the module, and any other added since the baseline, is callable. */
  checkHandlers(id: string): Promise<HelperReply> {
    return this.callBx(['handlers', id], { earlierHandlers: this.getBaselineRowIds('b_module_to_module') });
  }

  uninstall(id: string): Promise<HelperReply> {
    return this.runModuleCommand('uninstall', id);
  }

  /** Runs a bx.php command, such as `['options', 'acme.demo']`. */
  callBx(args: readonly string[], input?: object): Promise<HelperReply> {
    return this.connection.call(args, input);
  }

  /** Runs PHP with the kernel started, by default as an administrator. */
  runPhp(code: string, { admin = true }: { admin?: boolean } = {}): Promise<HelperReply> {
    return this.callBx(['php'], { code, admin });
  }

  /**
   * Renders the page at `address`, which may include a query. `source` replaces the page's file; `post` is sent as form
   * data.
   */
  render(address: string, options: { source?: string; admin?: boolean; post?: string } = {}): Promise<HelperReply> {
    return this.callBx(['render', '--', address], options);
  }

  takeSnapshot(): Promise<Snapshot> {
    return this.connection.takeSnapshot(this.baselineManager.scope);
  }

  /** Returns the changes, excluding deployed modules' directories, fixtures and masked changes. */
  diff(before: Snapshot, after: Snapshot): FootprintChange[] {
    const deployedPaths = [...this.deployedDirectories, ...this.fixtures];
    const parents = new Set(deployedPaths.flatMap(listParentPaths));
    const isDeployedPath = ({ name, change }: FootprintChange): boolean =>
      deployedPaths.some((path) => name === path || name.startsWith(`${path}/`)) ||
      (change === 'added' && parents.has(name));
    return diffSnapshots(before, after).filter(
      (change) => !(isPathChange(change) && isDeployedPath(change)) && !this.rules.isMasked(change, this.modules),
    );
  }

  /** Returns the portal's current differences from the baseline. */
  async computeFootprint(): Promise<FootprintChange[]> {
    return this.diff(this.baseline, await this.takeSnapshot());
  }

  /** Restores the baseline and verifies it with a snapshot, or throws `DirtyPortalError`. */
  async reset(): Promise<void> {
    await this.baselineManager.restore();
    for (const set of [this.modules, this.deployedDirectories, this.fixtures]) set.clear();
  }

  /**
   * Restores the portal's original state, also after SIGINT, and unlocks it. Returns an error message instead of
   * throwing. With `keep`, the portal is not restored until the next run.
   */
  close({ keep = false }: { keep?: boolean } = {}): Promise<string | undefined> {
    return (this.closePromise ??= this.runUninterrupted(() => this.closeOnce(keep)));
  }

  /** Defers SIGINT until `callback` has finished. */
  runUninterrupted<Result>(callback: () => Promise<Result>): Promise<Result> {
    return this.connection.runUninterrupted(callback);
  }

  private async closeOnce(keep: boolean): Promise<string | undefined> {
    const problems: string[] = [];
    const steps = [
      () => (keep ? undefined : this.baselineManager.finish()),
      () => this.resumeBackground?.(),
      () => this.connection.close(),
    ];
    for (const step of steps) {
      await step()?.catch((error: unknown) => {
        problems.push(
          error instanceof CannotCheckError ? `${error.message}\n${error.nextStep}` : getErrorMessage(error),
        );
      });
    }
    return problems.join('\n') || undefined;
  }

  private async runModuleCommand(command: string, id: string, timeout?: number, input?: object): Promise<HelperReply> {
    this.modules.add(validateModuleId(id));
    return classifyStepReply(
      await this.connection.call([command, id], input, timeout),
      this.baselineManager.incompleteLibrary,
    );
  }

  private getBaselineRowIds(table: string): unknown[] | undefined {
    return this.baseline.tables.get(table)?.rows?.map((row) => row.ID);
  }
}
