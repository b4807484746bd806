import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseDocument } from 'yaml';
import { readTextFileLossy } from '../../core/text-file.js';

const MAX_METADATA_BYTES = 256 * 1024;

/** Codex ignores `disable-model-invocation`. It reads this policy instead, unless the file is not valid YAML. */
export function isImplicitInvocationAllowed(skillDirectory: string): boolean {
  const file = path.join(skillDirectory, 'agents', 'openai.yaml');
  if (!existsSync(file)) return true;
  const metadata = parseDocument(readTextFileLossy(file, MAX_METADATA_BYTES).text);
  return metadata.errors.length > 0 || metadata.getIn(['policy', 'allow_implicit_invocation']) !== false;
}
