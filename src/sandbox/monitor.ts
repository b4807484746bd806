import { DiskUsage } from './disk-usage.js';
import { describeExceededLimit, type ExceededLimit, type ResourceLimits } from './limits.js';

const SAMPLE_INTERVAL_MS = 100;

interface MonitorOptions {
  limits: ResourceLimits;
  /** Host paths. */
  writableDirectories: readonly string[];
  /** The bytes written to file systems that exist only in the sandbox. */
  getInternalBytes: () => number | Promise<number>;
  /** Absent where cgroups limit memory and processes, as in Docker. */
  findExceededResource?: () => 'memory' | 'processes' | undefined;
  /** Must kill the sandbox. */
  onExceeded: () => void;
}

/** Samples a running sandbox's resource usage until `stop`. */
export class ResourceMonitor {
  exceededLimit: ExceededLimit | undefined;
  private readonly diskUsage: DiskUsage;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly options: MonitorOptions) {
    this.diskUsage = new DiskUsage(options.writableDirectories);
    this.timer = setTimeout(() => void this.takeSample(), SAMPLE_INTERVAL_MS).unref();
  }

  /** Call it when the command has exited. A disk that is full by then may have refused the command's writes. */
  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.diskUsage.isFull()) this.exceededLimit ??= describeExceededLimit('disk-full', this.options.limits);
  }

  private async takeSample(): Promise<void> {
    const resource = await this.findExceededResource();
    if (!this.timer) return;
    if (!resource) return void this.timer.refresh();
    this.exceededLimit = describeExceededLimit(resource, this.options.limits);
    this.options.onExceeded();
  }

  private async findExceededResource(): Promise<ExceededLimit['resource'] | undefined> {
    const { limits, getInternalBytes, findExceededResource } = this.options;
    const resource = findExceededResource?.();
    if (resource) return resource;
    if (this.diskUsage.isFull()) return 'disk-full';
    const remainingBytes = limits.disk - (await getInternalBytes());
    return (await this.diskUsage.exceeds(remainingBytes)) ? 'disk' : undefined;
  }
}
