import { isFileCheck, type Expectation, type Task } from '../../../tasks/types.js';

/** The phases of a module's life cycle after which checks can run, in order. */
export const PHASES = ['install', 'agents', 'upgrade', 'uninstall'] as const;
export type Phase = (typeof PHASES)[number];

export type OutputCheck = { expectations: Expectation[] } & (
  | { kind: 'bx'; args: string[] }
  | { kind: 'php'; code: string; admin: boolean }
  | { kind: 'page'; address: string; source?: string; post?: string; admin: boolean }
);

export type PortalCheck = { phase: Phase } & (
  { kind: 'step' } | { kind: 'footprint'; wanted: boolean; entryKind: string; mask: string } | OutputCheck
);

export function listPortalChecks(task: Task): PortalCheck[] {
  return task.items.flatMap(({ checks }) => checks.filter((check): check is PortalCheck => !isFileCheck(check)));
}
