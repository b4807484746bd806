import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../../../../core/errors.js';
import { runInEnglish, t } from '../../../../../core/messages.js';
import { isPathInside } from '../../../../../core/paths.js';
import { TempDirectory } from '../../../../../core/temp-directory.js';
import { copySkills } from '../../../../../skills/copy.js';
import { readSkillSet } from '../../../../../skills/skill-set.js';
import { createNoVerdictError } from '../../../../../stand/results/verdict.js';
import type { RunOptions } from '../../../../../stand/run/options.js';
import { runStand } from '../../../../../stand/run/run.js';
import { loadTaskSet } from '../../../../../stand/run/task-set.js';
import { selectTasks } from '../../../../../stand/tasks/select.js';
import type { Task } from '../../../../../stand/tasks/types.js';
import { isAbsent } from '../../../../git/snapshot.js';
import { readChangeSides, type WorkingTreeEdit } from '../../edit.js';
import type { LockedStand, SkillsClimbContext } from '../../config.js';
import { summarizeTaskAttempts, type TaskAttemptSummary } from '../../task-summary.js';

export type StandClimbContext = SkillsClimbContext & { stand: LockedStand };

interface TaskAttemptOptions {
  repeat?: number;
  /** A skills directory to use instead of the repository's. */
  skillsDirectory?: string;
  holdout?: boolean;
}

function buildRunOptions({ project, repository, stand, codeDirectories, signal }: StandClimbContext): RunOptions {
  const { taskFile, training, leftOut, ...settings } = stand;
  return { ...settings, project, tasks: path.resolve(repository.root, taskFile), code: codeDirectories, signal };
}

const loadStandTasks = (setup: StandClimbContext): Task[] => loadTaskSet(buildRunOptions(setup)).file.tasks;

/** Returns the number of sessions needed to attempt `ids` once, including the tasks that they start from. */
export const countSessions = (setup: StandClimbContext, ids: string[]): number =>
  selectTasks(loadStandTasks(setup), ids).length;

/** Runs the stand on the tasks `ids`, within the climb's call budget. Throws on an outage. */
export async function attemptTasks(
  setup: StandClimbContext,
  ids: string[],
  options: TaskAttemptOptions = {},
): Promise<TaskAttemptSummary[]> {
  if (ids.length === 0) return [];
  const { repeat = setup.stand.repeat, skillsDirectory = setup.skillsDirectory, holdout = false } = options;
  const report = await setup.calls.spend(
    holdout ? 'holdout' : 'check',
    countSessions(setup, ids) * repeat,
    async () => {
      // The holdout's transcripts and solutions are not kept.
      using holdoutDirectory = holdout ? new TempDirectory('climb') : undefined;
      const outputDirectory = holdoutDirectory?.path ?? path.join(setup.stateDirectory, 'data', 'stand');
      // An interrupted stand suggests --resume, which does not apply to a climb.
      // It runs in English, since the guesses in its report go to the proposer.
      return await runInEnglish(() =>
        runStand({ ...buildRunOptions(setup), only: ids, repeat, dir: skillsDirectory, out: outputDirectory }),
      ).finally(() => setup.signal?.throwIfAborted());
    },
  );
  if (report.score === null) {
    const { message } = createNoVerdictError(report.attempts, report.missing);
    throw new CannotCheckError(message, t('No score was measured. Remove the cause, and run the command again.'));
  }
  const tasks = loadStandTasks(setup);
  return ids.map((id) =>
    summarizeTaskAttempts(
      tasks.find((task) => task.id === id)!,
      report.attempts.filter(({ task }) => task === id),
      setup.codeDirectories.length > 0,
    ),
  );
}

/** Attempts the tasks with a copy of the skills as they were before the edit. */
export async function attemptWithOriginalSkills(
  setup: StandClimbContext,
  edit: WorkingTreeEdit,
  ids: string[],
  repeat: number,
): Promise<TaskAttemptSummary[]> {
  using tempDirectory = new TempDirectory('climb');
  const skillsDirectory = tempDirectory.path;
  const { skills } = readSkillSet(setup.skillsDirectory);
  copySkills(skills, skillsDirectory);
  for (const change of edit.changes) {
    const file = path.join(setup.repository.root, change.path);
    const skill = skills.find((candidate) => isPathInside(realpathSync(candidate.dir), file));
    if (!skill) continue;
    const copy = path.join(skillsDirectory, skill.directoryName, path.relative(realpathSync(skill.dir), file));
    rmSync(copy, { force: true });
    if (isAbsent(change.from)) continue;
    const [before] = await readChangeSides(setup.repository, change);
    mkdirSync(path.dirname(copy), { recursive: true });
    writeFileSync(copy, before.text);
  }
  return await attemptTasks(setup, ids, { skillsDirectory, repeat });
}
