import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../../core/atomic-write.js';
import { createIgnoredDirectory } from '../../core/ignored-directory.js';
import { CONFIG_FILE, type Project } from '../../core/project.js';
import type { EvalResult } from '../../eval/types.js';

export function getLastEvalFile({ configDir }: Project): string {
  return path.join(configDir, '.bxshef', 'last-eval', 'result.json');
}

/** Saves `result` for `bxshef report`. Writes nothing in a directory that has no config. */
export function saveLastEval(project: Project, result: EvalResult): void {
  if (!existsSync(path.join(project.configDir, CONFIG_FILE))) return;
  const file = getLastEvalFile(project);
  try {
    // If the write fails, the report must not present the previous result as the latest.
    rmSync(file, { force: true });
    createIgnoredDirectory(path.dirname(file));
    writeFileAtomic(file, JSON.stringify({ version: 1, ...result }));
  } catch {
    // In a read-only checkout the report needs `--eval`. That must not fail the command.
  }
}
