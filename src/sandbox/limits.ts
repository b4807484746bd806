import { readFileSync } from 'node:fs';
import { release } from 'node:os';
import { readVariable, type Environment } from '../core/environment.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';

const MEGABYTE = 1024 * 1024;

/** Totals for all processes of one sandbox. `memory` and `disk` are bytes; `processes` includes threads. */
export type ResourceLimits = Record<'memory' | 'processes' | 'disk', number>;

/** Why a command has no result. `disk-full` is the host's file system, whatever the limit. */
export interface ExceededLimit {
  resource: keyof ResourceLimits | 'disk-full';
  /** Translated; names the limit's value and its variable. */
  message: string;
}

/** Environment variables only: the limits protect the host, so a checkout's config must not raise them. */
const SETTINGS = {
  memory: { variable: 'BXSHEF_SANDBOX_MEMORY_MB', defaultValue: 4096, unit: MEGABYTE },
  processes: { variable: 'BXSHEF_SANDBOX_PROCESSES', defaultValue: 2048, unit: 1 },
  disk: { variable: 'BXSHEF_SANDBOX_DISK_MB', defaultValue: 4096, unit: MEGABYTE },
} as const;

export function readResourceLimits(env: Environment): ResourceLimits {
  const readLimit = (resource: keyof ResourceLimits): number => {
    const { variable, defaultValue, unit } = SETTINGS[resource];
    const value = readVariable(env, variable) ?? String(defaultValue);
    if (/^[1-9]\d{0,8}$/.test(value)) return Number(value) * unit;
    throw new CannotCheckError(
      t('{variable} is "{value}"; expected an integer from 1 to 999999999.', { variable, value }),
      t('Correct the variable, or unset it for the default of {defaultValue}.', { defaultValue: String(defaultValue) }),
    );
  };
  return { memory: readLimit('memory'), processes: readLimit('processes'), disk: readLimit('disk') };
}

export function describeExceededLimit(resource: ExceededLimit['resource'], limits: ResourceLimits): ExceededLimit {
  if (resource === 'disk-full') {
    return { resource, message: t('The disk is full. Free some space, or set TMPDIR to another file system.') };
  }
  const { variable, unit } = SETTINGS[resource];
  const limit = String(limits[resource] / unit);
  const messages = {
    memory: t('The sandbox exceeded its memory limit of {limit} MB ({variable}).', { limit, variable }),
    processes: t('The sandbox exceeded its limit of {limit} processes and threads ({variable}).', { limit, variable }),
    disk: t('The sandbox exceeded its disk limit of {limit} MB ({variable}).', { limit, variable }),
  };
  return { resource, message: messages[resource] };
}

/**
 * Returns the hard limits that apply between two samples of the monitor. A system call that the kernel denies looks
 * like the program's own failure, so these leave enough headroom for the monitor to detect the excess first.
 */
export function getKernelLimits({ memory, processes, disk }: ResourceLimits): ResourceLimits {
  return {
    // RLIMIT_DATA counts writable address space, of which runtimes reserve far more than they use.
    memory: memory * 2 + 8192 * MEGABYTE,
    processes: processes + 1024,
    disk: disk + 1024 * MEGABYTE,
  };
}

/** The options of `prlimit`. A lower limit that this process inherited is kept, since it cannot be raised. */
export function buildPrlimitOptions({ memory, processes, disk }: ResourceLimits): string[] {
  const inheritedLimits = readFileSync('/proc/self/limits', 'latin1');
  const formatOption = (option: string, label: string, limit: number): string => {
    const inherited = new RegExp(`^Max ${label} +(\\d+)`, 'm').exec(inheritedLimits)?.[1];
    return `--${option}=${Math.min(limit, Number(inherited ?? Infinity))}`;
  };
  // Before Linux 5.14, RLIMIT_NPROC counts the user's processes outside the sandbox too.
  const isCountedPerNamespace = release().localeCompare('5.14', 'en', { numeric: true }) >= 0;
  return [
    formatOption('data', 'data size', memory),
    formatOption('fsize', 'file size', disk),
    ...(isCountedPerNamespace ? [formatOption('nproc', 'processes', processes)] : []),
    '--core=0',
  ];
}

/** How libc and the usual runtimes report a call that the kernel refused for lack of a resource. */
const RESOURCE_ERROR_PATTERNS = [
  ['disk-full', /No space left on device|Disk quota exceeded|\bENOSPC\b/i],
  ['disk', /File size limit exceeded|\bEFBIG\b|: File too large$/m],
  ['memory', /Cannot allocate memory|\bENOMEM\b|Array buffer allocation failed|Sanitizer failed to allocate/],
  ['processes', /Cannot fork|fork: (?:retry: )?Resource temporarily unavailable|spawn \S+ EAGAIN/],
] as const;

/** Detects, in the `output` of a failed command, resource exhaustion that was too brief for the monitor to sample. */
export function detectResourceExhaustion(output: string): ExceededLimit | undefined {
  for (const [resource, pattern] of RESOURCE_ERROR_PATTERNS) {
    const error = pattern.exec(output)?.[0];
    if (error) return { resource, message: t('The command ran out of a system resource: "{error}".', { error }) };
  }
  return undefined;
}
