import path from 'node:path';
import { writeFileAtomic } from '../../core/atomic-write.js';
import { t } from '../../core/messages.js';
import { omitGitLocationVariables } from '../git/run.js';
import { describeShellFailure, runShell } from '../shell/run.js';
import { listSteps } from '../state/summary.js';
import type { ClimbContext } from '../state/types.js';
import { buildProposerBrief, extractLastLine, type ProposerTask } from '../scorers/proposer-brief.js';
import { ProposerError, type Proposer, type ProposerTurn } from '../scorers/proposer.js';

/** Creates a proposer that runs `command`, which edits the tree and prints its idea as the last line. */
export function createCommandProposer(
  command: string,
  timeoutSeconds: number,
  { env, signal }: ClimbContext,
): Proposer {
  async function runCommandTurn(turn: ProposerTurn, task: ProposerTask): Promise<string | undefined> {
    const { climb, root, stateDirectory } = turn.view;
    const briefFile = path.join(stateDirectory, 'brief.md');
    writeFileAtomic(briefFile, `${buildProposerBrief(turn, task)}\n`);
    const variables = {
      BXSHEF_CLIMB_NAME: climb.name,
      BXSHEF_CLIMB_STEP: String(listSteps(climb.log).length + 1),
      BXSHEF_CLIMB_TASK: task,
      BXSHEF_CLIMB_BRIEF: briefFile,
    };
    const shellOptions = { cwd: root, env: { ...omitGitLocationVariables(env), ...variables }, signal, timeoutSeconds };
    const result = await runShell(command, shellOptions);
    const failure = describeShellFailure(result);
    if (!failure) return extractLastLine(result.stdout);
    const errorLine = extractLastLine(result.stderr);
    throw new ProposerError(t('"{command}" {failure}', { command, failure }) + (errorLine ? ` (${errorLine})` : ''));
  }
  return {
    label: t('the command "{command}", not isolated: it can read the holdout', { command }),
    callsPerTurn: 0,
    propose: async (turn) => ({
      idea: (await runCommandTurn(turn, 'propose')) ?? 'An edit that the proposer did not describe',
    }),
    review: async (turn) => (await runCommandTurn(turn, 'review')) ?? '',
  };
}
