import { readVariable, type Environment } from '../core/environment.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';

/** Anthropic requires this header with a key that belongs to no single workspace. */
export const WORKSPACE_HEADER = 'anthropic-workspace-id';

/** Parses ANTHROPIC_CUSTOM_HEADERS, which has one `Name: value` on each line. Names are lowercased. */
export function readCustomHeaders(env: Environment): Record<string, string> {
  const lines = readVariable(env, 'ANTHROPIC_CUSTOM_HEADERS')?.matchAll(/^\s*([\w-]+):(.*)$/gm) ?? [];
  return Object.fromEntries([...lines].map(([, name = '', value = '']) => [name.toLowerCase(), value.trim()]));
}

export function readWorkspaceId(env: Environment): string | undefined {
  const workspaceId = readCustomHeaders(env)[WORKSPACE_HEADER] || readVariable(env, 'ANTHROPIC_WORKSPACE_ID');
  if (workspaceId === undefined || /^[\x21-\x7e]+$/.test(workspaceId)) return workspaceId;
  throw new CannotCheckError(t('The workspace ID contains a space or a non-ASCII character.'), getWorkspaceAdvice());
}

export function getWorkspaceAdvice(): string {
  return t('Set ANTHROPIC_WORKSPACE_ID to the ID from Settings > Workspaces in the Claude Console.');
}
