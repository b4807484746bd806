import { existsSync } from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../../../core/atomic-write.js';
import { resolvePackagePath } from '../../../core/paths.js';
import { STATE_DIRECTORY } from '../../state/store.js';
import type { ClimbSettings } from '../../state/types.js';
import { quoteShellWord } from '../../state/labels.js';

/** A slow model or a stand can take hours. */
const TIMEOUT_SECONDS = 86_400;

/** Returns the path of the configuration with which `check/run.sh` measures. */
export const getConfigFile = (stateDirectory: string): string => path.join(stateDirectory, 'check', 'setup.json');

/** Whether the climb was started on skills, even if its check has since been replaced. */
export const isSkillsClimb = (stateDirectory: string): boolean => existsSync(getConfigFile(stateDirectory));

/** Writes `check/run.sh`, with which a user's command can measure the skills. bxshef need not be on PATH. */
export function writeLauncher(stateDirectory: string): void {
  const [node, entryPoint, name] = [
    process.execPath,
    resolvePackagePath('bin/run.js'),
    path.basename(stateDirectory),
  ].map(quoteShellWord);
  const script = [
    `set -- climb measure ${name} "$1"`,
    `if [ -x ${node} ] && [ -f ${entryPoint} ]; then exec ${node} ${entryPoint} "$@"; fi`,
    'exec bxshef "$@"',
  ];
  writeFileAtomic(path.join(stateDirectory, 'check', 'run.sh'), `${script.join('\n')}\n`);
}

export const getLauncherCommand = (name: string, part: string): string =>
  `sh ${STATE_DIRECTORY}/${name}/check/run.sh ${part}`;

/**
 * Converts the settings of a climb on skills to shell commands, so that its check can be replaced while its guards and
 * holdout stay.
 */
export function toLauncherSettings(name: string, settings: ClimbSettings): ClimbSettings {
  const getCommand = (part: string): string => getLauncherCommand(name, part);
  return {
    ...settings,
    scorer: 'command',
    checks: [getCommand('check')],
    guards: [getCommand('guard'), ...settings.guards],
    scorerGuard: undefined,
    holdout: settings.holdout && getCommand('holdout'),
    timeoutSeconds: Math.max(settings.timeoutSeconds, TIMEOUT_SECONDS),
  };
}
