import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../../core/messages.js';
import type { AgentName } from '../../../agent/agents.js';
import { loadProject, type Project } from '../../../core/project.js';
import type { TargetName } from '../../../stand/results/types.js';
import { openRepository, type Repository } from '../../git/repository.js';
import { CallBudget } from '../../state/call-budget.js';
import { readChecksummedJson, writeChecksummedJson } from '../../checksummed-file.js';
import { getClimbDirectory, STATE_DIRECTORY } from '../../state/store.js';
import type { ClimbContext } from '../../state/types.js';
import { isEndpointTrusted } from './endpoint-trust.js';
import { applyRequestLimits, type LockedEval } from './locked-eval.js';
import type { MergedPhrase } from './phrases.js';
import { getConfigFile, writeLauncher } from './launcher.js';

/** Everything that determines a score in a climb on skills. Paths are relative to the repository's root. */
export interface SkillsClimbConfig {
  /** The directory in which the climb was started, which selects the project config. */
  cwd: string;
  dir: string;
  /** The library's source directories. */
  code: string[];
  /** The skills that a step may change, and the real path of each one's SKILL.md. */
  editable: { name: string; file: string }[];
  eval: LockedEval;
  /** The training phrases; for the stand, those of its guard. */
  phrases: MergedPhrase[];
  /** Set for `--objective stand`. */
  stand?: LockedStand;
  /** Whether no bar was requested, so that the climb only stops at a perfect score. */
  openEnded: boolean;
  /** Warnings about the configuration, for the card and the report. */
  cautions: string[];
}

/** The stand's part of the configuration. Omitted settings come from the project config, which is locked too. */
export interface LockedStand {
  /** Relative to the repository's root. */
  taskFile: string;
  training: string[];
  /** The items that no check can answer, and the tasks that are not for a solver. */
  leftOut: string[];
  /** If absent, the stand's default applies. The same holds for `solver`. */
  target?: TargetName;
  solver?: AgentName;
  portal: string;
  repeat: number;
  sandbox: boolean;
  solverModel?: string;
  jobs?: number;
}

/** A `SkillsClimbConfig` with resolved paths and the resources needed to measure. */
export interface SkillsClimbContext extends SkillsClimbConfig {
  /** Has a separate private index, since it is also read while another command uses the engine's. */
  repository: Repository;
  /** `.belay/NAME`. */
  stateDirectory: string;
  skillsDirectory: string;
  codeDirectories: string[];
  project: Project;
  calls: CallBudget;
  signal?: AbortSignal;
}

export interface HoldoutCases {
  phrases: MergedPhrase[];
  tasks: string[];
}

const getRecoveryHint = (): string => t('Undo the edit, or start a new climb with bxshef climb skills --fresh.');
const getHoldoutCasesFile = (stateDirectory: string): string => path.join(stateDirectory, 'holdout', 'cases.json');

export const getSkillsScorerName = ({ stand }: Pick<SkillsClimbConfig, 'stand'>): 'eval' | 'stand' =>
  stand ? 'stand' : 'eval';
export const readSkillsConfig = (stateDirectory: string): SkillsClimbConfig =>
  readChecksummedJson<SkillsClimbConfig>(getConfigFile(stateDirectory), getRecoveryHint());
export const readHoldoutCases = (stateDirectory: string): HoldoutCases =>
  readChecksummedJson<HoldoutCases>(getHoldoutCasesFile(stateDirectory), getRecoveryHint());

export const listConfigLocks = (name: string): string[] =>
  ['check', 'holdout'].map((directoryName) => `${STATE_DIRECTORY}/${name}/${directoryName}`);

export function writeSkillsConfig(stateDirectory: string, config: SkillsClimbConfig, holdoutCases: HoldoutCases): void {
  for (const file of [getConfigFile(stateDirectory), getHoldoutCasesFile(stateDirectory)])
    mkdirSync(path.dirname(file), { recursive: true });
  writeChecksummedJson(getConfigFile(stateDirectory), config);
  writeChecksummedJson(getHoldoutCasesFile(stateDirectory), holdoutCases);
  writeLauncher(stateDirectory);
}

/** Loads the stored configuration, or uses `plannedConfig` before one is stored. Writes nothing. */
export async function loadSkillsContext(
  context: ClimbContext,
  name: string,
  plannedConfig?: SkillsClimbConfig,
): Promise<SkillsClimbContext> {
  const { cwd, env, signal, unattended = {} } = context;
  const repository = await openRepository(cwd, env);
  const { root } = repository;
  const stateDirectory = getClimbDirectory(root, name);
  const config = plannedConfig ?? readSkillsConfig(stateDirectory);
  const project = await loadProject(path.resolve(root, config.cwd), env);
  const isUrlTrusted = plannedConfig !== undefined || isEndpointTrusted(project, stateDirectory, config.eval);
  return {
    ...config,
    eval: { ...applyRequestLimits(config.eval, unattended), isUrlTrusted },
    repository: { ...repository, privateDirectory: path.join(stateDirectory, 'readings') },
    stateDirectory,
    skillsDirectory: path.resolve(root, config.dir),
    codeDirectories: config.code.map((directory) => path.resolve(root, directory)),
    project,
    calls: new CallBudget(stateDirectory),
    signal,
  };
}
