import { once } from 'node:events';
import { Writable } from 'node:stream';
import type Docker from 'dockerode';
import type { Environment } from '../../../core/environment.js';
import { CannotCheckError, getErrorMessage } from '../../../core/errors.js';
import { t } from '../../../core/messages.js';
import { describeExceededLimit, readResourceLimits } from '../../../sandbox/limits.js';
import { ResourceMonitor } from '../../../sandbox/monitor.js';
import { connectToDocker } from '../docker-engine.js';
import { buildContainerOptions, parseExitMarker, type ContainerSettings } from './docker-container.js';
import { classifyExit, MAX_OUTPUT_BYTES, type ShellCommand, type CommandResult, type CommandRunner } from './runner.js';

const LAYER_SAMPLE_INTERVAL_MS = 1000;

/**
 * Creates a runner that uses a new container for each command. The engine must be local, to bind-mount this machine's
 * directories.
 */
export async function createDockerRunner(
  image: string,
  env: Environment,
  signal: AbortSignal | undefined,
): Promise<CommandRunner> {
  const limits = readResourceLimits(env);
  const docker = connectToDocker(env);
  await docker
    .getImage(image)
    .inspect()
    .catch((error: unknown) => {
      if ((error as { statusCode?: number }).statusCode !== 404) throw createDockerError(error);
      throw new CannotCheckError(
        t('Docker has no image {image}.', { image }),
        t('Run: docker pull {image}', { image }),
      );
    });
  const { SecurityOptions } = (await docker.info().catch((error: unknown) => {
    throw createDockerError(error);
  })) as { SecurityOptions?: string[] | null };
  const settings = { image, limits, isRootless: SecurityOptions?.includes('name=rootless') ?? false };
  return async (command) => {
    signal?.throwIfAborted();
    const result = await runInContainer(docker, settings, command, signal).catch((error: unknown) => {
      throw createDockerError(error);
    });
    signal?.throwIfAborted();
    return result;
  };
}

async function runInContainer(
  docker: Docker,
  settings: ContainerSettings,
  command: ShellCommand,
  signal: AbortSignal | undefined,
): Promise<CommandResult> {
  const container = await docker.createContainer(buildContainerOptions(settings, command));
  try {
    const stream = await container.attach({ stream: true, hijack: true, stdin: true, stdout: true, stderr: true });
    let abortReason: 'time' | 'output' | undefined;
    let isStopped = signal?.aborted ?? false;
    const stopContainer = (): void => {
      isStopped = true;
      container.kill().catch(() => {});
    };
    const startContainer = async (): Promise<void> => {
      await container.start();
      // The engine rejects a kill that arrives before the start.
      if (isStopped) stopContainer();
    };
    const abortAtLimit = (reason: typeof abortReason): void => {
      if (!abortReason) stopContainer();
      abortReason ??= reason;
    };
    const [stdout, stderr] = [
      createOutputCollector(() => abortAtLimit('output')),
      createOutputCollector(() => abortAtLimit('output')),
    ];
    docker.modem.demuxStream(stream, stdout.sink, stderr.sink);
    const timer = setTimeout(() => abortAtLimit('time'), command.seconds * 1000);
    signal?.addEventListener('abort', stopContainer);
    const { limits } = settings;
    const writableDirectories = command.mounts.filter((mount) => mount.writable).map((mount) => mount.source);
    const monitor = new ResourceMonitor({
      limits,
      writableDirectories,
      getInternalBytes: createLayerSampler(container),
      onExceeded: stopContainer,
    });
    try {
      const exit = container.wait({ condition: 'removed' }) as Promise<{ StatusCode: number }>;
      const [{ StatusCode: status }] = await Promise.all([exit, once(stream, 'end'), startContainer()]);
      monitor.stop();
      const { resource, ...errorOutput } = parseExitMarker(stderr.text(), status);
      const output = { stdout: stdout.text(), ...errorOutput };
      if (abortReason) return { ...output, abortReason };
      return classifyExit(
        output,
        status,
        monitor.exceededLimit ?? (resource && describeExceededLimit(resource, limits)),
      );
    } finally {
      clearTimeout(timer);
      monitor.stop();
      signal?.removeEventListener('abort', stopContainer);
      stream.end();
    }
  } finally {
    await container.remove({ force: true, v: true }).catch(() => {});
  }
}

/** Returns a function that gives the size of the container's writable layer, which the engine is slow to compute. */
function createLayerSampler(container: Docker.Container): () => Promise<number> {
  let sampleTime = performance.now();
  let layerBytes = 0;
  return async () => {
    if (performance.now() - sampleTime < LAYER_SAMPLE_INTERVAL_MS) return layerBytes;
    const options = { size: true } as Docker.ContainerInspectOptions;
    // The request fails once the container is removed.
    const details = (await container.inspect(options).catch(() => ({}))) as { SizeRw?: number };
    sampleTime = performance.now();
    return (layerBytes = details.SizeRw ?? 0);
  };
}

function createOutputCollector(onLimit: () => void): { sink: Writable; text: () => string } {
  const chunks: Buffer[] = [];
  let bytes = 0;
  const sink = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      if ((bytes += chunk.length) > MAX_OUTPUT_BYTES) onLimit();
      else chunks.push(chunk);
      done();
    },
  });
  return { sink, text: () => Buffer.concat(chunks).toString() };
}

function createDockerError(error: unknown): CannotCheckError {
  const nextStep = t('Check that Docker is running on this machine, and that the image has sh.');
  return new CannotCheckError(t('Docker failed: {cause}', { cause: getErrorMessage(error).trim() }), nextStep, {
    cause: error,
  });
}
