import { Args, Flags } from '@oclif/core';
import { BaseCommand } from '../../cli/base-command.js';
import { mainVersionFlag, portalFlag, portalTimeoutFlag, withMainVersion } from '../../cli/portal-flags.js';
import { CannotCheckError, type ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { VERIFY_EXIT_STATUSES } from '../../stand/targets/bitrix/verify/result.js';
import { formatVerifyResult } from '../../stand/targets/bitrix/verify/format.js';

export default class Verify extends BaseCommand {
  static override summary = 'Install and uninstall a module on a portal, and say what broke or was left behind';
  static override examples = [
    '<%= config.bin %> <%= command.id %> local/modules/acme.demo --code ../acme.lib',
    '<%= config.bin %> <%= command.id %> --installed acme.demo --portal docker:dev_php',
  ];
  static override args = {
    directory: Args.string({
      description: "The module's directory, or a repository that contains it",
      ignoreStdin: true,
    }),
  };
  static override flags = {
    module: Flags.string({ summary: "The module's id; by default, the installer's MODULE_ID", helpValue: 'ID' }),
    installed: Flags.string({
      summary: 'Check a module that is on the portal: uninstall it and install it again. Its data is lost',
      helpValue: 'ID',
      exclusive: ['module', 'into'],
    }),
    into: Flags.option({
      summary: 'Where the module goes; by default local, unless its code expects bitrix/modules',
      options: ['local', 'bitrix'] as const,
    })(),
    strict: Flags.boolean({
      summary: "Allow new files only in temporary directories and under the module's name in bitrix/admin, js and css",
    }),
    code: Flags.string({
      summary: 'A module to install first, or a directory of them (repeatable)',
      helpValue: 'DIR',
      multiple: true,
      multipleNonGreedy: true,
    }),
    portal: portalFlag,
    'main-version': mainVersionFlag,
    timeout: portalTimeoutFlag,
    format: Flags.option({ summary: 'Output format', options: ['text', 'json', 'score'] as const, default: 'text' })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(Verify);
    const { directory: moduleDirectory } = args;
    if ((moduleDirectory === undefined) === (flags.installed === undefined)) {
      throw new CannotCheckError(
        t("Specify either a module's directory or --installed ID."),
        t('Add --help to see the usage.'),
      );
    }
    const { runVerify } = await import('../../stand/targets/bitrix/verify/verify.js');
    const { installed = '', module, into, code, strict, portal, timeout } = flags;
    const result = await runVerify({
      ...(moduleDirectory === undefined ? { installed } : { folder: moduleDirectory, module, into }),
      ...{ code, strict, portal, timeout },
      project: withMainVersion(await this.loadProject(), flags),
      signal: this.createInterruptSignal(),
      onNotice: (text) => this.printNotice(text),
    });

    if (flags.format === 'json') this.printJson(result);
    if (flags.format === 'text') this.print(formatVerifyResult(result, this.paint));
    if (result.verdict === 'inconclusive') {
      throw new CannotCheckError(
        t('No verdict on {module}: {errors}', { module: result.module, errors: result.errors.join('; ') }),
        result.nextSteps.join(' '),
      );
    }
    if (flags.format !== 'score') return VERIFY_EXIT_STATUSES[result.verdict];
    // An interrupted install and uninstall has fewer findings, and must not score better than one with leftovers.
    if (!result.installed || result.steps.some(({ inconclusive }) => inconclusive)) {
      throw new CannotCheckError(
        t('No score for {module}: {errors}', { module: result.module, errors: result.errors.join('; ') }),
        t('Make it install and uninstall on this portal first.'),
      );
    }
    this.print(String(result.errors.length + result.coreTouched.length + result.leftovers.length));
    return 0;
  }
}
