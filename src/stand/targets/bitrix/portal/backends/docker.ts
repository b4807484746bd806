import { PassThrough, type Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import type Docker from 'dockerode';
import type { Environment } from '../../../../../core/environment.js';
import { CannotCheckError, getErrorMessage } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';
import { connectToDocker } from '../../../docker-engine.js';
import type { Portal, PortalProcess } from '../portal.js';

export interface DockerSettings {
  root?: string;
  user?: string;
  cron?: string;
}

/** The defaults of Bitrix's official Docker environment. */
const DEFAULTS = { container: 'dev_php', root: '/opt/www', user: '979:979' };

export async function createDockerPortal(
  containerName: string,
  settings: DockerSettings,
  env: Environment,
): Promise<Portal> {
  const name = containerName || DEFAULTS.container;
  const docker = connectToDocker(env);
  const { Running, Paused } = await inspectContainerState(docker, name);
  if (Paused)
    throw new CannotCheckError(
      t('The container {name} is paused.', { name }),
      t('Run: docker unpause {name}', { name }),
    );
  if (!Running)
    throw new CannotCheckError(
      t('The container {name} is not running.', { name }),
      t('Run: docker start {name}', { name }),
    );
  const root = (settings.root ?? DEFAULTS.root).replace(/\/+$/, '');
  return {
    name: `docker:${name}`,
    root,
    startPhp: (args) => executeInContainer(docker, name, settings.user ?? DEFAULTS.user, ['php', ...args]),
    async pauseBackground() {
      const cronContainers =
        settings.cron === undefined ? await findCronContainers(docker, name, root) : [settings.cron];
      const resumeCallbacks = await Promise.all(cronContainers.map((cron) => pauseCron(docker, cron, name)));
      return async () => void (await Promise.all(resumeCallbacks.map((resume) => resume())));
    },
    close: () => Promise.resolve(),
  };
}

async function inspectContainerState(docker: Docker, name: string): Promise<Docker.ContainerInspectInfo['State']> {
  if (!/^[a-z0-9][\w.-]*$/i.test(name)) {
    throw new CannotCheckError(t('"{name}" is not a container\'s name.', { name }), t('See the names with: docker ps'));
  }
  try {
    return (await docker.getContainer(name).inspect()).State;
  } catch (error) {
    if ((error as { statusCode?: number }).statusCode !== 404) throw createDockerError(error);
    throw new CannotCheckError(t('There is no container {name}.', { name }), t('See the names with: docker ps'));
  }
}

async function executeInContainer(
  docker: Docker,
  name: string,
  user: string,
  command: string[],
): Promise<PortalProcess> {
  let stream: Duplex;
  try {
    const attachOptions = { AttachStdin: true, AttachStdout: true, AttachStderr: true };
    const execution = await docker.getContainer(name).exec({ Cmd: command, User: user, ...attachOptions });
    stream = await execution.start({ hijack: true, stdin: true });
  } catch (error) {
    throw createDockerError(error);
  }
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  docker.modem.demuxStream(stream, stdout, stderr);
  const endOutputs = (): void => void [stdout, stderr].map((output) => output.end());
  stream.once('end', () => stream.destroy()).once('close', endOutputs);
  return { stdin: stream, stdout, exited: text(stderr), kill: () => void stream.destroy() };
}

/**
 * Pauses container `name`, and returns a function that resumes it. One that is already paused is resumed too, since a
 * killed run may have left it so.
 */
async function pauseCron(docker: Docker, name: string, portalContainer: string): Promise<() => Promise<void>> {
  if (name === portalContainer) {
    throw new CannotCheckError(
      t('{name} cannot be paused: it runs the portal.', { name }),
      t('Correct stand.docker.cron.'),
    );
  }
  const { Running, Paused } = await inspectContainerState(docker, name);
  if (Running && !Paused) await docker.getContainer(name).pause();
  return async () => {
    if ((await inspectContainerState(docker, name)).Paused) await docker.getContainer(name).unpause();
  };
}

function createDockerError(error: unknown): CannotCheckError {
  const nextStep = t('Check that Docker and the container are running, and DOCKER_HOST if you set it.');
  return new CannotCheckError(t('Docker failed: {error}', { error: getErrorMessage(error).trim() }), nextStep, {
    cause: error,
  });
}

/**
 * Returns the containers that run the portal's agents in the background: those with "cron" in their name that either
 * mount the volume of `root`, or are named like `portalContainer` with "cron" for "php" (dev_cron, dev_php).
 */
async function findCronContainers(docker: Docker, portalContainer: string, root: string): Promise<string[]> {
  const containers = (await docker.listContainers()).map(({ Names, Mounts }) => ({
    name: Names[0]?.slice(1) ?? '',
    mounts: Mounts.map(({ Name, Source, Destination }) => ({ source: Name || Source, target: Destination })),
  }));
  const volumes = (containers.find(({ name }) => name === portalContainer)?.mounts ?? [])
    .filter(({ target }) => `${root}/`.startsWith(`${target}/`))
    .map(({ source }) => source);
  return containers
    .filter(({ name }) => name !== portalContainer && /cron/i.test(name))
    .filter(
      ({ name, mounts }) =>
        name === portalContainer.replace('php', 'cron') || mounts.some((mount) => volumes.includes(mount.source)),
    )
    .map(({ name }) => name);
}
