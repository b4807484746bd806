import { Flags } from '@oclif/core';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import type { Project } from '../core/project.js';
import { resolvePortal } from '../stand/targets/bitrix/portal/specifier.js';

const MAX_TIMEOUT_SECONDS = 86_400;

export const portalFlag = Flags.string({
  summary: 'practice, docker:CONTAINER or local:DOCROOT',
  description: 'Default: "stand.portal" in .bxshef.json, else practice.',
  helpValue: 'PORTAL',
});

export const portalTimeoutFlag = Flags.custom<number>({
  summary: 'Timeout for one request to the portal: an installer step, a Bitrix agent or a page',
  description: 'Default: "stand.timeout" in .bxshef.json, else 120.',
  helpValue: 'SECONDS',
  parse(text) {
    const seconds = Number(text);
    if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return Promise.resolve(seconds);
    return Promise.reject(
      new Error(
        t('"{text}" is not a valid timeout. Specify seconds, above 0 and up to {max}.', {
          text,
          max: MAX_TIMEOUT_SECONDS,
        }),
      ),
    );
  },
})();

export const mainVersionFlag = Flags.custom<string>({
  summary: 'The version of main that the practice portal reports, such as 23.300.0',
  description: 'Default: "stand.practice.mainVersion" in .bxshef.json, else a current one.',
  helpValue: 'VERSION',
  parse(text) {
    if (/^\d+\.\d+\.\d+$/.test(text)) return Promise.resolve(text);
    return Promise.reject(
      new Error(t('"{text}" is not a version of main. Give three numbers, such as 23.300.0.', { text })),
    );
  },
})();

/** Returns `project` with the config's `mainVersion` overridden by `--main-version`. */
export function withMainVersion(project: Project, flags: { 'main-version'?: string; portal?: string }): Project {
  const { 'main-version': mainVersion } = flags;
  if (mainVersion === undefined) return project;
  const { stand } = project.config;
  if (!resolvePortal(project, flags.portal).isEphemeral) {
    throw new CannotCheckError(
      t('Only the practice portal takes --main-version.'),
      t('Leave it out, or add --portal practice.'),
    );
  }
  return {
    ...project,
    config: { ...project.config, stand: { ...stand, practice: { ...stand?.practice, mainVersion } } },
  };
}
