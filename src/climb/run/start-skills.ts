import { existsSync, globSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { TEMPORARY_FILE_SUFFIX } from '../../core/atomic-write.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { initClimb } from '../engine/init.js';
import { trustEndpoint } from '../scorers/skills/endpoint-trust.js';
import { listConfigLocks, writeSkillsConfig, type SkillsClimbContext } from '../scorers/skills/config.js';
import { listClimbNames, ensureStateDirectory } from '../state/store.js';
import type { ClimbContext } from '../state/types.js';
import type { SkillsPlan } from './plan-skills.js';
import { acquireRunLock } from './record.js';

const GENERATED_FILES = ['check', 'holdout/cases.json', 'readings', 'calls.json', 'run.json', 'driver'];

/**
 * Writes the configuration and initializes the climb. The baseline is measured before the branch is created, so an
 * error leaves no climb behind.
 */
export async function startSkillsClimb(
  context: ClimbContext,
  { repository: { root }, stateDirectory, calls, project }: SkillsClimbContext,
  { setup, draft, init }: SkillsPlan,
  maxCalls: number | undefined,
): Promise<void> {
  const { training, holdout } = draft.calls;
  const minCalls = training + 2 * holdout;
  if (maxCalls !== undefined && maxCalls < minCalls) {
    throw new CannotCheckError(
      t('--max-calls {maxCalls} is under the {least} that the first scores and the last holdout take.', {
        maxCalls,
        least: minCalls,
      }),
      t('Raise it, or measure less with --only.'),
    );
  }
  ensureStateDirectory(root);
  mkdirSync(stateDirectory, { recursive: true });
  using _lock = await acquireRunLock(stateDirectory);
  try {
    removeTemporaryFiles(stateDirectory);
    writeSkillsConfig(stateDirectory, setup, draft.heldOut);
    trustEndpoint(project, stateDirectory, setup.eval);
    // A killed start may have left scores that were measured with other settings.
    for (const staleFile of ['readings', 'calls.json'])
      rmSync(path.join(stateDirectory, staleFile), { recursive: true, force: true });
    calls.update({ limit: maxCalls, reserve: holdout });
    const { climb } = await initClimb(context, {
      ...init,
      locks: [...(init.locks ?? []), ...listConfigLocks(init.name)],
    });
    if (climb.holdout?.baseline === init.perfectHoldout) {
      context.onNotice?.(
        t(
          'Warning: the holdout has no miss, so it can show a loss but cannot confirm a gain. To have one confirmed, add harder cases and start again; bxshef eval suggest drafts phrases.',
        ),
      );
    }
  } catch (error) {
    if (!listClimbNames(root).includes(init.name)) removeGeneratedFiles(stateDirectory);
    throw error;
  }
}

/** Removes the temporary files of killed writes, which would otherwise be locked with the configuration. */
function removeTemporaryFiles(stateDirectory: string): void {
  for (const file of globSync(`{.,check,holdout}/*${TEMPORARY_FILE_SUFFIX}`, { cwd: stateDirectory }))
    rmSync(path.join(stateDirectory, file), { force: true });
}

function removeGeneratedFiles(stateDirectory: string): void {
  for (const file of GENERATED_FILES) rmSync(path.join(stateDirectory, file), { recursive: true, force: true });
  for (const directory of [path.join(stateDirectory, 'holdout'), stateDirectory]) {
    if (existsSync(directory) && readdirSync(directory).length === 0) rmSync(directory, { recursive: true });
  }
}
