import path from 'node:path';
import { CannotCheckError } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';
import type { Project } from '../../../../../core/project.js';
import { requireTrustedSetting } from '../../../../../core/trust.js';
import type { Portal } from '../portal.js';
import { resolvePortal } from '../specifier.js';

export function resolvePortalName(project: Project, portalFlag?: string): string {
  return resolvePortal(project, portalFlag).name;
}

/**
 * Starts the portal that `portalFlag` or the config names. `runsPortalCode` is false if the caller only reads the
 * portal's files.
 * @param runsPortalCode false if the caller only reads the portal's files
 */
export async function startPortal(
  project: Project,
  portalFlag?: string,
  runsPortalCode: boolean = true,
): Promise<Portal> {
  const { name, kind, location, isEphemeral } = resolvePortal(project, portalFlag);
  if (isEphemeral) return (await import('./practice.js')).createPracticePortal(project);
  if (!portalFlag) requireTrustedSetting(project, 'stand.portal');
  // Checked now, because an error during the reset would leave the portal dirty.
  requireTrustedSetting(project, 'stand.restore');
  if (kind === 'docker') {
    requireTrustedSetting(project, 'stand.docker');
    return (await import('./docker.js')).createDockerPortal(location, project.config.stand?.docker ?? {}, project.env);
  }
  if (kind === 'local' && location !== '') {
    const root = path.resolve(portalFlag ? project.cwd : project.configDir, location);
    return (await import('./local.js')).createLocalPortal(root, project, runsPortalCode);
  }
  throw new CannotCheckError(
    t('"{name}" is not a portal.', { name }),
    t('Use practice, docker:CONTAINER or local:DOCROOT.'),
  );
}
