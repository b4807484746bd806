import { readdirSync, readFileSync, statSync } from 'node:fs';
import { computeSum } from '../core/numbers.js';
import { listProcessTree } from '../core/processes.js';
import { getUsedBytes } from './disk-usage.js';
import type { ResourceLimits } from './limits.js';

/** Reads, from the host, what the processes of one bubblewrap sandbox use. It needs no cgroup and no privilege. */
export class NamespaceUsage {
  private rootDirectory: string | undefined;

  constructor(
    private readonly bubblewrapPid: number,
    private readonly tmpfsDirectories: readonly string[],
  ) {}

  /** Bytes in the sandbox's own file systems, which are in memory. */
  getTmpfsBytes(): number {
    const root = this.findRootDirectory();
    return root ? computeSum(this.tmpfsDirectories.map((directory) => getUsedBytes(root + directory))) : 0;
  }

  findExceededResource(limits: ResourceLimits): 'memory' | 'processes' | undefined {
    const processes = this.listProcessDirectories().map((directory) => {
      const status = readProcFile(`${directory}/status`);
      const residentKilobytes = sumFields(status, /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm);
      return { directory, residentKilobytes, threadCount: sumFields(status, /^Threads:\s+(\d+)/gm) };
    });
    if (computeSum(processes.map((usage) => usage.threadCount)) > limits.processes) return 'processes';
    if (computeSum(processes.map((usage) => usage.residentKilobytes)) * 1024 <= limits.memory) return undefined;
    // RSS counts a page once for each fork that shares it. PSS does not, but is slow to read.
    const proportionalKilobytes = processes.map(({ directory, residentKilobytes }) => {
      const rollup = readProcFile(`${directory}/smaps_rollup`);
      if (rollup) return Math.min(residentKilobytes, sumFields(rollup, /^(?:Swap)?Pss:\s+(\d+)/gm));
      return readProcFile(`${directory}/status`).includes('RssAnon') ? residentKilobytes : 0;
    });
    return computeSum(proportionalKilobytes) * 1024 > limits.memory ? 'memory' : undefined;
  }

  private listProcessDirectories(): string[] {
    const root = this.findRootDirectory();
    try {
      const names = root ? readdirSync(`${root}/proc`) : [];
      return names.filter((name) => /^\d+$/.test(name)).map((pid) => `${root}/proc/${pid}`);
    } catch {
      // The sandbox has exited.
      return [];
    }
  }

  /** The root of the sandbox's init process, once bubblewrap has replaced the host's root and /proc there. */
  private findRootDirectory(): string | undefined {
    if (this.rootDirectory) return this.rootDirectory;
    const initPid = listProcessTree(this.bubblewrapPid).find(
      (pid) => pid !== this.bubblewrapPid && /^NSpid:.*\s1$/m.test(readProcFile(`/proc/${pid}/status`)),
    );
    const root = `/proc/${initPid}/root`;
    const isReady = readProcFile(`${root}/proc/1/stat`) && getDevice(`${root}/proc`) !== getDevice('/proc');
    if (isReady) this.rootDirectory = root;
    return this.rootDirectory;
  }
}

function getDevice(file: string): number | undefined {
  try {
    return statSync(file).dev;
  } catch {
    return undefined;
  }
}

/** Returns an empty string if the process has exited. */
function readProcFile(file: string): string {
  try {
    return readFileSync(file, 'latin1');
  } catch {
    return '';
  }
}

function sumFields(text: string, pattern: RegExp): number {
  return computeSum([...text.matchAll(pattern)].map((match) => Number(match[1])));
}
