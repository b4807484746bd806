import type { Environment } from '../../../core/environment.js';
import { CannotCheckError } from '../../../core/errors.js';
import { t } from '../../../core/messages.js';
import { diagnoseBubblewrap, startSandboxed } from '../../../sandbox/bubblewrap.js';
import { TOOLCHAIN } from '../../../sandbox/toolchain.js';
import { classifyExit, MAX_OUTPUT_BYTES, WORKSPACE_PATH, type CommandRunner } from './runner.js';

/** Written to stderr before the command, since bubblewrap's own failure has status 1 like a failed test. */
const START_MARKER = 'started\n';
const SIGNAL_EXIT_STATUS = 128;

export async function createSandboxRunner(
  hostEnv: Environment,
  hiddenPaths: readonly string[],
  signal: AbortSignal | undefined,
): Promise<CommandRunner> {
  const problem = await diagnoseBubblewrap(hostEnv);
  if (problem) {
    const dockerHint = t('Or name a Docker image as "stand.project.image" in .bxshef.json.');
    throw new CannotCheckError(
      t('The checks have no sandbox: {cause}', { cause: problem.cause }),
      `${problem.nextStep} ${dockerHint}`,
    );
  }
  return async ({ script, mounts, env, network, seconds }) => {
    const subprocess = startSandboxed(
      {
        mounts: [...TOOLCHAIN.mounts, ...mounts],
        env: { PATH: TOOLCHAIN.PATH, ...env },
        hidden: hiddenPaths,
        network,
        cwd: WORKSPACE_PATH,
      },
      ['sh', '-c', 'printf %s "$1" >&2; exec sh -c "$2"', 'sh', START_MARKER, script],
      hostEnv,
      {
        reject: false,
        stdin: 'ignore',
        timeout: seconds * 1000,
        maxBuffer: MAX_OUTPUT_BYTES,
        stripFinalNewline: false,
        killSignal: 'SIGKILL',
        cancelSignal: signal,
      },
    );
    const result = await subprocess;
    signal?.throwIfAborted();
    const output = { stdout: result.stdout, stderr: result.stderr.slice(START_MARKER.length) };
    if (result.timedOut || result.isMaxBuffer) return { ...output, abortReason: result.timedOut ? 'time' : 'output' };
    const exceededLimit = subprocess.getExceededLimit();
    if (exceededLimit || result.stderr.startsWith(START_MARKER)) {
      return classifyExit(output, result.exitCode ?? SIGNAL_EXIT_STATUS, exceededLimit);
    }
    throw new CannotCheckError(
      t('The sandbox did not start: {stderr}', { stderr: result.stderr.trim() || String(result.code) }),
      t('Run bxshef doctor.'),
    );
  };
}
