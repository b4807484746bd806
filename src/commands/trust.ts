import path from 'node:path';
import { Flags } from '@oclif/core';
import { BaseCommand } from '../cli/base-command.js';
import type { ExitStatus } from '../core/errors.js';
import { t } from '../core/messages.js';
import { CONFIG_FILE } from '../core/project.js';
import { getPrivilegedSettings, revokeTrust, trustConfig } from '../core/trust.js';
import { escapeControlCharacters } from '../output/terminal.js';

export default class Trust extends BaseCommand {
  static override summary = 'Allow .bxshef.json to use your keys, your network and your portals';
  static override description =
    'Prints the settings that need trust, and records their hash outside the repository. After a change to any of them, run it again.';
  static override flags = { revoke: Flags.boolean({ summary: 'Remove the trust for this config' }) };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(Trust);
    const project = await this.loadProject();
    const file = escapeControlCharacters(path.join(project.configDir, CONFIG_FILE));
    const settings = Object.entries(getPrivilegedSettings(project.config));
    if (flags.revoke) {
      revokeTrust(project);
      this.print(t('{file} is no longer trusted.', { file }));
    } else if (settings.length === 0) {
      this.print(t('No setting in {file} needs trust.', { file }));
    } else {
      trustConfig(project);
      this.print(t('Trusted these settings in {file}:', { file }));
      for (const [key, value] of settings) this.print(escapeControlCharacters(`  ${key}: ${JSON.stringify(value)}`));
    }
    return 0;
  }
}
