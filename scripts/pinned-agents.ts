import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { execaSync } from 'execa';

const MANIFEST_DIRECTORY = path.join(import.meta.dirname, '../test/support/pinned-agents');

/**
 * Returns the node_modules directory with the pinned Codex and OpenCode, and installs them if needed. They take 600 MB,
 * so all clones on a machine share one copy in the user's cache, keyed by the lockfile's digest.
 */
export function ensurePinnedAgents(): string {
  const lockfile = readFileSync(path.join(MANIFEST_DIRECTORY, 'package-lock.json'));
  const digest = createHash('sha256').update(lockfile).digest('hex').slice(0, 12);
  const cache = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'bxshef');
  const directory = path.join(cache, `agents-${process.platform}-${process.arch}-${digest}`);
  if (!existsSync(directory)) installAgents(directory);
  return path.join(directory, 'node_modules');
}

function installAgents(directory: string): void {
  console.error(`Fetching the pinned Codex and OpenCode into ${directory}`);
  mkdirSync(path.dirname(directory), { recursive: true });
  const temporaryDirectory = mkdtempSync(`${directory}-draft-`);
  try {
    cpSync(MANIFEST_DIRECTORY, temporaryDirectory, { recursive: true });
    execaSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', temporaryDirectory]);
    // npm silently skips an optional package that it could not fetch. Such an install must not be cached.
    for (const name of ['@openai/codex', 'opencode'].map((agent) => `${agent}-${process.platform}-${process.arch}`)) {
      if (!existsSync(path.join(temporaryDirectory, 'node_modules', name)))
        throw new Error(`npm did not fetch ${name}.`);
    }
    renameSync(temporaryDirectory, directory);
  } catch (error) {
    // Another clone may have finished first.
    if (!existsSync(directory)) throw error;
  } finally {
    rmSync(temporaryDirectory, { recursive: true, force: true });
  }
}
