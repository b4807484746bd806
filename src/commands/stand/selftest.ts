import { Flags } from '@oclif/core';
import { BaseCommand } from '../../cli/base-command.js';
import { portalFlag, portalTimeoutFlag } from '../../cli/portal-flags.js';
import type { ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { toPrintableLine } from '../../output/terminal.js';
import type { ProbeResult } from '../../stand/targets/bitrix/verify/selftest.js';
import { formatVerifyVerdict } from '../../stand/targets/bitrix/verify/format.js';

export default class Selftest extends BaseCommand {
  static override summary = 'Test the stand on a portal, with probe modules whose defects are known';
  static override examples = ['<%= config.bin %> <%= command.id %> --portal docker:dev_php'];
  static override flags = {
    portal: portalFlag,
    timeout: portalTimeoutFlag,
    format: Flags.option({ summary: 'Output format', options: ['text', 'json'] as const, default: 'text' })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(Selftest);
    const { runSelftest } = await import('../../stand/targets/bitrix/verify/selftest.js');
    const onNotice = (text: string): void => this.printNotice(text);
    const options = { ...flags, project: await this.loadProject(), signal: this.createInterruptSignal(), onNotice };
    const result = await runSelftest(options, (probe) => flags.format === 'text' && this.printProbe(probe));

    const [count, total] = [result.probes.filter(({ passed }) => passed).length, result.probes.length];
    if (flags.format === 'json') this.printJson(result);
    else
      this.print(
        t('{count} of {total} probes gave the expected result on {portal}.', {
          count,
          total,
          portal: toPrintableLine(result.portal),
        }),
      );
    if (result.portalProblem) return 2;
    return result.passed ? 0 : 1;
  }

  private printProbe({ probe, verdict, passed, mistakes }: ProbeResult): void {
    this.print(
      `${passed ? this.paint('green', 'ok  ') : this.paint('red', 'FAIL')} ${probe}: ${formatVerifyVerdict(verdict)}`,
    );
    for (const mistake of mistakes) this.print(`     ${toPrintableLine(mistake)}`);
  }
}
