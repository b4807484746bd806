import { mkdirSync, mkdtempSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import Docker from 'dockerode';
import { execa } from 'execa';
import { vi } from 'vitest';
import { SYSTEM_PATH } from '../../scripts/system-requirements.js';
import { runCli } from './cli.js';
import { createPracticeImageTar } from './docker-image.js';

const DOCKER_POLL_OPTIONS = { timeout: 90_000, interval: 100 };

// The engine writes to /run and /opt regardless of its flags; the bind mounts redirect that to its own directory.
const START_ENGINE = `
dir=$1; shift
mount --bind "$dir/run" /run && mount --bind "$dir/opt" /opt && exec dockerd --config-file "$dir/daemon.json" \
  -H "unix://$dir/docker.sock" --data-root "$dir/data" --exec-root "$dir/exec" --pidfile "$dir/docker.pid" \
  --bridge=none --iptables=false --ip6tables=false --ip-forward=false --ip-masq=false "$@"`;

/** Starts a Docker engine with its own socket, data and network, which shares nothing with the host's engine. */
export async function startDockerEngine() {
  const directory = mkdtempSync(path.join(tmpdir(), 'bxshef-docker-'));
  for (const name of ['run', 'opt']) mkdirSync(path.join(directory, name));
  const { stdout: version } = await execa('dockerd', ['--version'], { env: { PATH: SYSTEM_PATH } });
  // Engines before version 23 write a key to /etc/docker by default; later ones reject this setting.
  const settings = Number(/\d+/.exec(version)?.[0]) < 23 ? { 'deprecated-key-path': `${directory}/key.json` } : {};
  writeFileSync(path.join(directory, 'daemon.json'), JSON.stringify(settings));
  const cgroup = path.basename(directory);
  const flags = [`--cgroup-parent=${cgroup}`, '--exec-opt', 'native.cgroupdriver=cgroupfs'];
  const engine = execa('unshare', ['--mount', '--net', 'sh', '-c', START_ENGINE, 'sh', directory, ...flags], {
    env: { PATH: SYSTEM_PATH },
    extendEnv: false,
    reject: false,
    forceKillAfterDelay: 30_000,
  });
  const docker = new Docker({ socketPath: path.join(directory, 'docker.sock'), host: undefined });
  const stopEngine = async () => {
    for (const { Id } of await docker.listContainers({ all: true }).catch(() => [])) {
      await docker.getContainer(Id).remove({ force: true });
    }
    engine.kill();
    await engine;
    rmSync(directory, { recursive: true, force: true });
    await removeCgroups(cgroup);
  };
  const exitMessage = engine.then(({ stderr }) => `dockerd ended: ${stderr.slice(-2000)}`);
  const failure = await Promise.race([
    exitMessage,
    vi.waitFor(() => docker.ping(), DOCKER_POLL_OPTIONS).then(() => '', String),
  ]);
  if (failure) {
    await stopEngine();
    throw new Error(failure);
  }
  return { docker, env: { DOCKER_HOST: `unix://${directory}/docker.sock` }, stop: stopEngine };
}

async function removeCgroups(name: string) {
  const { stdout } = await execa('find', ['/sys/fs/cgroup', '-type', 'd', '-name', name], { reject: false });
  for (const directory of stdout.split('\n').filter(Boolean)) {
    if (readdirSync(directory, { withFileTypes: true }).every((entry) => !entry.isDirectory())) rmdirSync(directory);
  }
}

/**
 * Starts and adopts the practice kernel in a container configured like Bitrix's own (dev_php, user 979, a volume, no
 * capabilities), beside an idle dev_cron. Pass `env` and `--portal portal` to the CLI.
 */
export async function startDockerPortal() {
  const { docker, env, stop: stopEngine } = await startDockerEngine();
  try {
    const importProgress = await docker.importImage(Readable.from(createPracticeImageTar()), { repo: 'practice' });
    await new Promise((resolve) => docker.modem.followProgress(importProgress, resolve));
    const startContainer = async (name: string, Cmd: string[]) => {
      const HostConfig = {
        NetworkMode: 'none',
        CapDrop: ['ALL'],
        SecurityOpt: ['no-new-privileges'],
        Tmpfs: { '/tmp': 'mode=1777' },
        Binds: ['www_data:/opt/www'],
      };
      await (await docker.createContainer({ name, Image: 'practice', User: '979:979', Cmd, HostConfig })).start();
    };
    await startContainer('dev_php', ['sh', '/opt/practice/start.sh']);
    await startContainer('dev_cron', ['sleep', 'infinity']);
    const php = docker.getContainer('dev_php');
    const readLog = async () => String(await php.logs({ stderr: true }));
    const isReady = async () => (await readLog()).includes('ready for connections');
    await vi.waitUntil(async () => (await isReady()) || !(await php.inspect()).State.Running, DOCKER_POLL_OPTIONS);
    if (!(await isReady())) throw new Error(`MariaDB did not start: ${await readLog()}`);
    const portal = 'docker:dev_php';
    const adoptResult = await runCli(['stand', 'adopt', '--portal', portal], { env });
    if (adoptResult.status !== 0) throw new Error(adoptResult.stderr);
    return { portal, env, docker, stop: stopEngine };
  } catch (error) {
    await stopEngine();
    throw error;
  }
}
