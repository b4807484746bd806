import path from 'node:path';
import { readVariable, type Environment } from '../core/environment.js';
import type { Variables } from './types.js';

/** Without these variables a process cannot open a socket, spawn a child or find a shell. */
const SYSTEM_VARIABLES = ['SystemRoot', 'ComSpec', 'PATHEXT', 'ProgramFiles', 'CLAUDE_CODE_GIT_BASH_PATH'];

/**
 * Returns the variables that redirect a process to `home` on Windows, where HOME and TMPDIR are ignored. Empty on other
 * platforms.
 */
export function buildWindowsVariables(env: Environment, home: string): Variables {
  if (process.platform !== 'win32') return {};
  const variables: Variables = {
    USERPROFILE: home,
    APPDATA: path.join(home, 'AppData', 'Roaming'),
    LOCALAPPDATA: path.join(home, 'AppData', 'Local'),
    TEMP: home,
    TMP: home,
  };
  for (const name of SYSTEM_VARIABLES) {
    const value = readVariable(env, name);
    if (value) variables[name] = value;
  }
  return variables;
}
