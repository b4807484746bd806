import { Command, Flags } from '@oclif/core';
import { updateProcessContext } from '../core/call-context.js';
import { isEncodingSupported } from '../core/decode.js';
import { readVariable } from '../core/environment.js';
import { CannotCheckError, type ExitStatus } from '../core/errors.js';
import { t } from '../core/messages.js';
import { loadProject, type Project } from '../core/project.js';
import { TRUST_VARIABLE } from '../core/trust.js';
import {
  escapeCiCommands,
  applyNoStyle,
  escapeControlCharacters,
  applyAnsiStyle,
  type Paint,
} from '../output/terminal.js';

const DUPLICATE_SIGNAL_WINDOW_MS = 1000;

/** A command parses flags, makes one call, prints the result and returns its status. Errors go to `main`. */
export abstract class BaseCommand extends Command {
  /** These flags configure the process and not one call, so each takes effect when it is parsed. */
  static override baseFlags = {
    encoding: Flags.string({
      summary: 'Encoding of the text files that are not UTF-8 or UTF-16, such as windows-1251',
      helpValue: 'NAME',
      helpGroup: 'GLOBAL',
      parse(encoding) {
        if (!isEncodingSupported(encoding)) throw new Error(t('expected an encoding name such as windows-1251'));
        updateProcessContext({ encoding });
        return Promise.resolve(encoding);
      },
    }),
    'trust-config': Flags.boolean({
      summary: 'Trust .bxshef.json for this command, as after bxshef trust',
      helpGroup: 'GLOBAL',
      parse(isTrusted) {
        // In the environment, it also reaches a bxshef that runs as a climb's check.
        process.env[TRUST_VARIABLE] = '1';
        return Promise.resolve(isTrusted);
      },
    }),
  };

  protected abstract execute(): Promise<ExitStatus>;

  async run(): Promise<void> {
    process.exitCode = await this.execute();
  }

  protected loadProject(): Promise<Project> {
    return loadProject(process.cwd(), process.env);
  }

  protected get paint(): Paint {
    const isColorEnabled =
      process.stdout.isTTY && !readVariable(process.env, 'NO_COLOR') && process.env.TERM !== 'dumb';
    return isColorEnabled ? applyAnsiStyle : applyNoStyle;
  }

  /** Prints a result to stdout. The caller must escape control characters in untrusted text. */
  protected print(text: string): void {
    this.printVerbatim(escapeCiCommands(text));
  }

  /** Prints machine-readable text unchanged: a diff, or workflow commands for the CI runner. */
  protected printVerbatim(text: string): void {
    process.stdout.write(`${text}\n`);
  }

  protected printJson(result: object): void {
    this.print(JSON.stringify({ version: 1, ...result }, null, 2));
  }

  /** Prints anything other than the result to stderr. */
  protected printNotice(text: string): void {
    process.stderr.write(`${escapeCiCommands(escapeControlCharacters(text))}\n`);
  }

  /**
   * Returns a signal that aborts on SIGINT, SIGTERM or SIGHUP, so that the command can clean up. A second signal
   * terminates the process.
   */
  protected createInterruptSignal(): AbortSignal {
    const controller = new AbortController();
    let firstSignalTime = 0;
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      // The listener must stay registered: libraries with exit hooks terminate the process if theirs is the only one.
      const handleSignal = (): void => {
        if (!controller.signal.aborted) {
          controller.abort(
            new CannotCheckError(t('Interrupted by {signal}.', { signal }), t('Run the command again.')),
          );
          firstSignalTime = performance.now();
        }
        // Under npm, one Ctrl-C arrives twice: from the terminal, and forwarded.
        if (performance.now() - firstSignalTime < DUPLICATE_SIGNAL_WINDOW_MS) return;
        process.off(signal, handleSignal);
        process.kill(process.pid, signal);
      };
      process.on(signal, handleSignal);
    }
    return controller.signal;
  }
}
