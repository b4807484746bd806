import { statfsSync, statSync, type StatsFs } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import path from 'node:path';
import { computeSum } from '../core/numbers.js';

const BLOCK_BYTES = 512;
/** A file system refuses writes slightly before its last block is used. */
const MIN_AVAILABLE_BYTES = 64 * 1024;

/** Returns undefined if `directory` no longer exists. */
function readFileSystemStats(directory: string): StatsFs | undefined {
  try {
    return statfsSync(directory);
  } catch {
    return undefined;
  }
}

export function getUsedBytes(directory: string): number {
  const stats = readFileSystemStats(directory);
  return stats ? (stats.blocks - stats.bfree) * stats.bsize : 0;
}

/** Measures what is written to host directories after its construction. */
export class DiskUsage {
  /** File timestamps come from a coarse clock that lags by up to one tick. */
  private readonly startTime = Date.now() - 10;
  /** By one directory of each file system. */
  private readonly usedBytes: Map<string, number>;
  private upperBound = 0;

  constructor(private readonly directories: readonly string[]) {
    const byDevice = new Map(
      directories.map((directory) => [statSync(directory, { throwIfNoEntry: false })?.dev, directory]),
    );
    this.usedBytes = new Map(byDevice.values().map((directory) => [directory, getUsedBytes(directory)]));
  }

  isFull(): boolean {
    return this.usedBytes.keys().some((directory) => {
      const stats = readFileSystemStats(directory);
      // Some file systems report no totals.
      if (!stats?.blocks) return false;
      const availableBlocks = process.getuid?.() === 0 ? stats.bfree : stats.bavail;
      return availableBlocks * stats.bsize < MIN_AVAILABLE_BYTES || (stats.files > 0 && stats.ffree === 0);
    });
  }

  /** Walks the directories only once their file systems have grown by `limitBytes`, which other programs can cause. */
  async exceeds(limitBytes: number): Promise<boolean> {
    for (const [directory, previous] of this.usedBytes) {
      const current = getUsedBytes(directory);
      this.upperBound += Math.max(0, current - previous);
      this.usedBytes.set(directory, current);
    }
    if (this.upperBound > limitBytes) this.upperBound = await this.sumChangedBytes();
    return this.upperBound > limitBytes;
  }

  private async sumChangedBytes(): Promise<number> {
    const bytesByInode = new Map<string, number>();
    const visitEntry = async (file: string): Promise<void> => {
      // The command is still running, so an entry can disappear at any time.
      const stats = await lstat(file).catch(() => undefined);
      if (!stats) return;
      if (stats.ctimeMs >= this.startTime) bytesByInode.set(`${stats.dev}:${stats.ino}`, stats.blocks * BLOCK_BYTES);
      const names = stats.isDirectory() ? await readdir(file).catch(() => []) : [];
      await Promise.all(names.map((name) => visitEntry(path.join(file, name))));
    };
    await Promise.all(this.directories.map(visitEntry));
    return computeSum([...bytesByInode.values()]);
  }
}
