import { t } from '../../core/messages.js';
import type { Project } from '../../core/project.js';
import { listClimbs } from '../engine/read.js';
import { openRepository, readHead } from '../git/repository.js';
import { tryGit } from '../git/run.js';
import { openProposer } from '../proposers/index.js';
import type { SkillsOptions } from '../scorers/skills/objective.js';
import { loadSkillsContext } from '../scorers/skills/config.js';
import { getProposerProfile } from '../scorers/skills/objectives/proposer-profiles.js';
import type { ClimbContext } from '../state/types.js';
import type { Page } from '../state/page.js';
import { OBJECTIVES, planSkillsClimb } from './plan-skills.js';
import { updateRunRecord } from './record.js';
import type { FullReport } from './report.js';
import { runClimb, type ClimbRunOptions } from './run.js';
import { buildSkillsCard } from './skills-card.js';
import { startSkillsClimb } from './start-skills.js';

export interface SkillsRequest {
  project: Project;
  options: SkillsOptions;
  run: ClimbRunOptions;
  /** Displays the card of a new climb, and throws unless the user confirms it. */
  approve: (card: Page) => Promise<void>;
}

/** Creates a climb on skills and runs it. On the branch of an existing one, resumes that climb. */
export async function runSkillsClimb(
  context: ClimbContext,
  { project, options, run, approve }: SkillsRequest,
): Promise<FullReport> {
  const existingName = options.eval.fresh ? undefined : await findResumableClimb(context, options);
  if (existingName !== undefined) {
    context.onNotice?.(
      t('Resuming the climb {name}, with the settings that it locked. --fresh starts another.', {
        name: existingName,
      }),
    );
    return runClimb({ ...context, name: existingName }, run);
  }
  const plan = await planSkillsClimb(context, project, options, run.limits);
  const { name } = plan.init;
  const startContext = { ...context, name, unattended: run.pace };
  const setup = await loadSkillsContext(startContext, name, plan.setup);
  const proposer = await openProposer(context, run, getProposerProfile(setup));
  await approve(buildSkillsCard(plan, proposer, run.maxCalls));
  context.onNotice?.(t('Measuring the start.'));
  await startSkillsClimb(startContext, setup, plan, run.maxCalls);
  updateRunRecord(setup.stateDirectory, { limits: run.limits });
  return runClimb({ ...context, name }, run);
}

async function findResumableClimb(
  context: ClimbContext,
  { name, objective }: SkillsOptions,
): Promise<string | undefined> {
  // Without a repository or a commit there is no climb. Do not throw here, so that a missing model is reported first.
  if (!(await tryGit({ root: context.cwd, env: context.env }, ['rev-parse', '--verify', 'HEAD']))) return undefined;
  const climbs = await listClimbs(context);
  const repository = await openRepository(context.cwd, context.env);
  const { branch, commit } = await readHead(repository);
  return climbs.find(({ climb }) => {
    const [mainRepository] = climb.repositories;
    if (mainRepository?.branch !== branch || mainRepository.head !== commit || (name ?? climb.name) !== climb.name)
      return false;
    return climb.settings.scorer === OBJECTIVES[objective].scorer;
  })?.climb.name;
}
