import type { Readable, Writable } from 'node:stream';

/** A PHP process on a portal. It exits when its stdin closes, including when this process is killed. */
export interface PortalProcess {
  stdin: Writable;
  stdout: Readable;
  /** Resolves to the process's stderr when it exits. */
  exited: Promise<string>;
  /** Kills or disconnects a process that no longer responds. */
  kill: () => void;
}

/** An environment that can start PHP next to a Bitrix document root. All other operations go through the helper. */
export interface Portal {
  /** The name in the syntax of `--portal`. */
  readonly name: string;
  /** The document root, as the portal's PHP sees it. */
  readonly root: string;
  /** The user's stand-in files that this portal runs with. Every result should include them. */
  readonly standIns?: readonly string[];
  /** The initial tables of a temporary portal. They are small, so a reset restores all their rows. */
  readonly ownTables?: readonly string[];
  /** Directories of bxshef's own output that are inside the document root, relative to it. */
  readonly outputDirectories?: readonly string[];
  /** Extra advice for a failure that occurs before any module is deployed. */
  readonly failureHint?: string;
  startPhp(args: readonly string[]): Promise<PortalProcess>;
  /** Recreates the portal from scratch. Defined only for a temporary portal, which needs no adoption. */
  rebuild?(): Promise<void>;
  /** Pauses background jobs that change the portal, and returns a function that resumes them. */
  pauseBackground?(): Promise<() => Promise<void>>;
  close(): Promise<void>;
}
