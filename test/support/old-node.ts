import { writeFileSync } from 'node:fs';
import path from 'node:path';

export const OLD_NODE_VERSION = 'v22.1.0';

/** Writes an executable `node` into `directory` that runs this Node and reports `OLD_NODE_VERSION`. Returns its path. */
export function writeOldNode(directory: string) {
  const [executable, preload] = ['node', 'old-version.cjs'].map((name) => path.join(directory, name));
  writeFileSync(
    preload,
    `Object.defineProperty(process, 'version', { value: '${OLD_NODE_VERSION}' });
    Object.defineProperty(process.versions, 'node', { value: '${OLD_NODE_VERSION.slice(1)}' });`,
  );
  writeFileSync(executable, `#!/bin/sh\nexec '${process.execPath}' --require '${preload}' "$@"\n`, { mode: 0o755 });
  return executable;
}
