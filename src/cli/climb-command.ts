import { summarizeClimb } from '../climb/state/summary.js';
import type { Climb, ClimbContext } from '../climb/state/types.js';
import { BaseCommand } from './base-command.js';

export abstract class ClimbCommand extends BaseCommand {
  protected createClimbContext(name: string | undefined): ClimbContext {
    const onNotice = (text: string): void => this.printNotice(text);
    return { cwd: process.cwd(), env: process.env, name, signal: this.createInterruptSignal(), onNotice };
  }

  /** Prints `text`, or for the JSON format the climb's summary merged with `fields`. */
  protected printClimb(format: string, climb: Climb, text: string, fields: object = {}): void {
    if (format === 'json') this.printJson({ ...summarizeClimb(climb), ...fields });
    else this.print(text);
  }
}
