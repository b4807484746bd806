import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';

/**
 * An application that loads skills: the directories that it searches, and how much of the skills it lists for its
 * model.
 */
export interface Client {
  title: string;
  /** The project directories that it reads skills from. */
  directories: string[];
  /** The maximum depth of a skill below one of `directories`. */
  depth: number;
}

export const CLAUDE_CODE = {
  title: 'Claude Code',
  directories: ['.claude/skills'],
  depth: 1,
  /** In characters, for a model with a 1M context. A 200K model gets 8,000. */
  listing: { budget: 30_000, takenByBuiltIns: 6_450, maxEntryLength: 1_536 },
};

export const CODEX = {
  title: 'Codex',
  directories: ['.agents/skills', '.codex/skills'],
  depth: 6,
  /** In bytes. It lists descriptions only when the user turns them on. */
  listing: { budget: 21_760, takenByBuiltIns: 1_730 },
};

/** OpenCode and Qwen Code were not observed to truncate their listings. */
export const CLIENTS: Client[] = [
  CLAUDE_CODE,
  CODEX,
  {
    title: 'OpenCode',
    directories: ['.agents/skills', '.claude/skills', '.opencode/skills', '.opencode/skill'],
    depth: Infinity,
  },
  { title: 'Qwen Code', directories: ['.agents/skills', '.qwen/skills'], depth: 1 },
];

/**
 * Whether a client loads skills directly from `directory`, as from `.cursor/skills`. Skills in any other directory are
 * installed first.
 */
export function isClientDirectory(directory: string): boolean {
  return /^\.\w[\w-]*\/skills?$/.test(directory.split(path.sep).slice(-2).join('/'));
}

/** Returns the clients that read `directory`, or all clients if skills are installed from it. */
export function findClientsForDirectory(directory: string): Client[] {
  if (!isClientDirectory(directory)) return CLIENTS;
  // One client's directory is often a symlink to another's.
  const isSameDirectory = (clientDirectory: string): boolean => {
    const candidatePath = path.resolve(directory, '../..', clientDirectory);
    return existsSync(candidatePath) && realpathSync(candidatePath) === realpathSync(directory);
  };
  return CLIENTS.filter(({ directories }) => directories.some(isSameDirectory));
}
