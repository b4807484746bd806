import { existsSync } from 'node:fs';
import path from 'node:path';
import { toRecordOrEmpty, tryParseJson } from '../../core/records.js';
import { readTextFile } from '../../core/text-file.js';
import { buildSkillsCheckSettings } from './settings.js';
import type { Climb, ClimbSettings } from './types.js';

export const CLIMB_VERSION = 2;
const MAX_SETUP_BYTES = 256 * 1024 * 1024;
const FAILURE_COUNT_PATTERN = /fail|err|problem|warn|issue|violation|ошиб|упал|провал/i;

/** Migrates a climb stored in `stateDirectory` from format `version` to `CLIMB_VERSION`. */
export function upgradeClimb(climb: Climb, version: number, stateDirectory: string): Climb {
  const settings = version > 1 ? climb.settings : addScorerSetting(climb, stateDirectory);
  // Version 2 always stores `mustMatch`, except in a climb that an earlier release converted from version 1.
  const hasNoMatchRule = settings.scorePattern === undefined || settings.mustMatch !== undefined;
  return { ...climb, settings: hasNoMatchRule ? settings : addNoMatchRule(settings, climb.target) };
}

/**
 * Infers `mustMatch` from the score pattern. Version 1 scored every unmatched run as 0, and did not record the
 * baseline's exit status.
 */
function addNoMatchRule(settings: ClimbSettings, target: number | null): ClimbSettings {
  const { scorePattern = '', checks, holdout } = settings;
  if (target === 0) return { ...settings, noMatch: 'zero', mustMatch: [] };
  const commands = holdout === undefined ? checks : [...checks, holdout];
  return { ...settings, noMatch: undefined, mustMatch: FAILURE_COUNT_PATTERN.test(scorePattern) ? [] : commands };
}

/** Infers `scorer`. Version 1 had only shell commands, and a climb on skills called bxshef through a script. */
function addScorerSetting({ name, settings }: Climb, stateDirectory: string): ClimbSettings {
  const getLauncherCommand = (part: string): string => `sh .belay/${name}/check/run.sh ${part}`;
  const setupFile = path.join(stateDirectory, 'check', 'setup.json');
  if (settings.checks.join() !== getLauncherCommand('check') || !existsSync(setupFile))
    return { ...settings, scorer: 'command' };
  const { stand } = toRecordOrEmpty(tryParseJson(readTextFile(setupFile, MAX_SETUP_BYTES).text));
  return {
    ...settings,
    ...buildSkillsCheckSettings(stand ? 'stand' : 'eval', settings.holdout !== undefined),
    guards: settings.guards.filter((guard) => guard !== getLauncherCommand('guard')),
  };
}
