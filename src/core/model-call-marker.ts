import { writeFileSync } from 'node:fs';
import { readVariable, type Environment } from './environment.js';

/** Names a file that bxshef creates when it calls a model. A climb sets it, to learn whether its check is paid. */
export const MODEL_CALL_MARKER_VARIABLE = 'BXSHEF_MODEL_CALL_MARKER';

export function markModelCall(env: Environment): void {
  const file = readVariable(env, MODEL_CALL_MARKER_VARIABLE);
  if (file) writeFileSync(file, '', { flag: 'a' });
}
