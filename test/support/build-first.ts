import { execFileSync } from 'node:child_process';

/** Vitest's global setup. Tests run the built CLI, so running `vitest` directly must not test a stale build. */
export default function buildProject() {
  execFileSync(process.execPath, ['scripts/setup.js'], { stdio: 'inherit' });
}
