import { existsSync } from 'node:fs';
import path from 'node:path';
import type { PreparedAgent } from '../../agent/prepare.js';
import { CannotCheckError } from '../../core/errors.js';
import type { Fingerprint } from '../results/types.js';
import { buildTaskPrompt } from '../solver/prompts.js';
import type { TaskSet } from '../target.js';
import { getReferenceDirectory, listTestDirectories } from '../tasks/load.js';
import { isFileCheck, type Task } from '../tasks/types.js';
import { computeInputDigest, readFiles, type Files } from '../files/files.js';
import { readFixtureFiles, buildStartFiles } from '../workspace/start.js';

/** Limits are excluded: a session that reached one is never reused, and they affect no other session. */
const SESSION_OPTIONS = { permissions: { skills: true, edit: true, commands: 'any' }, limits: { turns: 1 } } as const;

export function getAgentFingerprint({ route, executable, connection }: PreparedAgent): Fingerprint {
  return {
    endpoint: computeInputDigest(route?.upstream.href),
    agent: computeInputDigest(executable.version, connection.fingerprint(SESSION_OPTIONS)),
  };
}

/** Digests of the files and checks that each task depends on. Each directory is read once. */
export class TaskFingerprints {
  private readonly byTaskId = new Map<string, Fingerprint>();
  private readonly fileDigests = new Map<string, string>();
  private readonly promptDigests = new Map<string, string>();

  /** `tasks` are in file order, so each follows the tasks that it starts from. */
  constructor(
    private readonly taskSet: TaskSet,
    private readonly tasks: readonly Task[],
    private readonly judge: string | undefined,
  ) {
    for (const task of tasks) {
      this.promptDigests.set(task.id, computeInputDigest(buildTaskPrompt(task, taskSet.target.prompts)));
      this.byTaskId.set(task.id, this.computeFingerprint(task));
    }
  }

  getStart({ id }: Task): Fingerprint {
    return { start: this.byTaskId.get(id)?.start };
  }

  getGrading({ id }: Task): Fingerprint {
    const { tests, fixtures, checklist } = this.byTaskId.get(id) ?? {};
    return { tests, fixtures, checklist, judge: this.judge };
  }

  /** Returns the digests of all tasks combined, for `run.json`. */
  getRunInputs(usesReferenceSolutions: boolean): Record<string, string> {
    const fingerprints = [...this.byTaskId.values()];
    const hashSolution = (task: Task): string => this.hashLayer(getReferenceDirectory(this.taskSet.file, task), task);
    return {
      start: computeInputDigest(fingerprints.map(({ start }) => start)),
      fixtures: computeInputDigest(fingerprints.map(({ fixtures }) => fixtures)),
      ...(usesReferenceSolutions && {
        solutions: computeInputDigest(this.tasks.filter(({ kind }) => kind === 'solve').map(hashSolution)),
      }),
    };
  }

  private computeFingerprint(task: Task): Fingerprint {
    const { file } = this.taskSet;
    // An earlier task's solution differs between modes by design, so its inputs are hashed instead.
    const layers = task.start.map((layer) =>
      'task' in layer
        ? [this.promptDigests.get(layer.task), this.byTaskId.get(layer.task)?.start]
        : this.hashLayer(path.resolve(file.dir, layer.folder), task),
    );
    const hashFixtures = (fixtures: Task['fixtures'] = []): string[] =>
      fixtures.map((fixture) =>
        this.hashFiles(['fixture', fixture.source, fixture.target], () => readFixtureFiles(file, [fixture])),
      );
    // A target's checks can see each other's side effects. A file check is identified by its item's key alone.
    const targetChecks = task.items.flatMap(({ checks }) => checks.filter((check) => !isFileCheck(check)));
    return {
      start: computeInputDigest(layers, hashFixtures(task.attachments)),
      tests: computeInputDigest(
        listTestDirectories(file, task).map((directory) =>
          this.hashFiles(['tests', directory], () => readFiles(directory)),
        ),
      ),
      fixtures: computeInputDigest(hashFixtures(task.fixtures)),
      checklist: computeInputDigest(targetChecks, task.changes),
    };
  }

  /** Hashes only the files that a solver gets, so that a change to an excluded file invalidates nothing. */
  private hashLayer(directory: string, task: Task): string {
    const singleLayerTask = { ...task, start: [{ folder: directory, line: task.line }], attachments: undefined };
    return this.hashFiles(['layer', directory, task.module], () =>
      existsSync(directory) ? buildStartFiles(this.taskSet, singleLayerTask, () => new Map()) : new Map(),
    );
  }

  private hashFiles(cacheKey: readonly string[], read: () => Files): string {
    return this.fileDigests.getOrInsertComputed(JSON.stringify(cacheKey), () => {
      try {
        return computeInputDigest(read());
      } catch (error) {
        // The attempt reads the same files and records this error as its outage. The other tasks still run.
        if (error instanceof CannotCheckError) return 'unreadable';
        throw error;
      }
    });
  }
}
