import type Docker from 'dockerode';
import { getKernelLimits, type ResourceLimits } from '../../../sandbox/limits.js';
import { WORKSPACE_PATH, type ShellCommand } from './runner.js';

export interface ContainerSettings {
  image: string;
  isRootless: boolean;
  limits: ResourceLimits;
}

const EXIT_MARKER = 'bxshef-exceeded-limit';
const EXIT_MARKER_PATTERN = new RegExp(`<${EXIT_MARKER}:(memory|processes|)>`, 'g');
const SIGKILL_STATUS = 137;

/**
 * The container exits when its stdin closes, and so also when this process is killed. After the command it reports the
 * event counters of its cgroup (v2 or v1), using only shell builtins because a fork may fail.
 */
const ENTRYPOINT_SCRIPT = `
trap "exit ${SIGKILL_STATUS}" USR1
exec 3<&0
(read -r _ <&3; kill -USR1 $$) &
sh -c "$1" </dev/null 3<&- &
wait $!
status=$? resource=
for file in pids.events pids/pids.events memory.events memory/memory.oom_control; do
  [ -r "/sys/fs/cgroup/$file" ] || continue
  while read -r event count; do
    case "$file:$event:$count" in
      *:0) ;;
      pids*:max:*) resource=processes ;;
      memory*:oom_kill:*) resource=memory ;;
    esac
  done <"/sys/fs/cgroup/$file"
done
printf '<${EXIT_MARKER}:%s>' "$resource" >&2
exit $status`;

/** Separates the entry point's report from the command's `stderr`. */
export function parseExitMarker(stderr: string, status: number): { stderr: string; resource?: 'memory' | 'processes' } {
  const marker = [...stderr.matchAll(EXIT_MARKER_PATTERN)].at(-1);
  // The OOM killer chose the entry point itself.
  if (!marker) return { stderr, resource: status === SIGKILL_STATUS ? 'memory' : undefined };
  const resource = (marker[1] || undefined) as 'memory' | 'processes' | undefined;
  return { stderr: stderr.replace(EXIT_MARKER_PATTERN, ''), resource };
}

export function buildContainerOptions(
  { image, isRootless, limits }: ContainerSettings,
  { script, mounts, env, network }: ShellCommand,
): Docker.ContainerCreateOptions {
  const kernelLimits = getKernelLimits(limits);
  // A rootless engine without cgroup delegation ignores Memory and PidsLimit. On any other engine, nproc would count
  // the user's processes on the host too.
  const ulimits = {
    fsize: kernelLimits.disk,
    core: 0,
    ...(isRootless && { data: kernelLimits.memory, nproc: kernelLimits.processes }),
  };
  return {
    Image: image,
    Entrypoint: ['sh', '-c', ENTRYPOINT_SCRIPT, 'sh'],
    Cmd: [script],
    WorkingDir: WORKSPACE_PATH,
    Env: Object.entries(env).map(([name, value]) => `${name}=${value}`),
    // The owner of the workspace, so that it is writable and stays removable. A rootless engine maps that user to root.
    User: isRootless ? '0:0' : process.getuid && `${process.getuid()}:${process.getgid!()}`,
    OpenStdin: true,
    StdinOnce: true,
    HostConfig: {
      AutoRemove: true,
      NetworkMode: network ? 'host' : 'none',
      CapDrop: ['ALL'],
      SecurityOpt: ['no-new-privileges'],
      Memory: limits.memory,
      MemorySwap: limits.memory,
      PidsLimit: limits.processes,
      Ulimits: Object.entries(ulimits).map(([Name, limit]) => ({ Name, Soft: limit, Hard: limit })),
      Tmpfs: { '/tmp': `exec,mode=1777,size=${limits.disk}` },
      Mounts: mounts.map(({ source, target = source, writable }) => ({
        Type: 'bind',
        Source: source,
        Target: target,
        ReadOnly: !writable,
      })),
    },
  };
}
