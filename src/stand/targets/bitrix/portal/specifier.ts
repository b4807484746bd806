import type { Project } from '../../../../core/project.js';

const PRACTICE_PORTAL = 'practice';

/** A parsed value of `--portal`: `KIND` or `KIND:LOCATION`. `startPortal` validates it. */
export interface PortalSpecifier {
  name: string;
  /** Undefined if `name` has neither form. */
  kind: string | undefined;
  location: string;
  /** Whether the portal is created for one command and deleted after it. */
  isEphemeral: boolean;
}

/** Parses `portalFlag` (`--portal`), else the config's `stand.portal`, else the practice portal's name. */
export function resolvePortal(project: Project, portalFlag?: string): PortalSpecifier {
  const name = portalFlag || project.config.stand?.portal || PRACTICE_PORTAL;
  const [, kind, location = ''] = /^(\w+)(?::(.*))?$/s.exec(name) ?? [];
  return { name, kind, location, isEphemeral: name === PRACTICE_PORTAL };
}
