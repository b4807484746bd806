import { readFileSync } from 'node:fs';
import { run, settings, type Interfaces } from '@oclif/core';
import { updateProcessContext } from '../core/call-context.js';
import { readVariable } from '../core/environment.js';
import { CannotCheckError, getErrorCode } from '../core/errors.js';
import { t } from '../core/messages.js';
import { resolvePackagePath } from '../core/paths.js';
import { resolveCallContext } from '../core/resolve-call-context.js';
import { formatDidYouMean } from '../core/spelling.js';
import { escapeCiCommands, escapeControlCharacters } from '../output/terminal.js';
import { describeFailure } from './failure.js';

export async function main(argv: string[]): Promise<void> {
  // Node exits with 1 on a crash, which a caller would take for a failed check.
  process.on('uncaughtException', (error) => {
    reportFailure(error);
    process.exit();
  });
  for (const stream of [process.stdout, process.stderr]) stream.on('error', ignoreClosedPipe);
  settings.enableAutoTranspile = false;
  // Without this variable oclif detects the shell, which is slow on Windows and throws for a container user with no
  // name.
  process.env.SHELL ??= process.env.COMSPEC ?? '/bin/sh';
  try {
    updateProcessContext(resolveCallContext(process.cwd(), process.env));
    const pjson = JSON.parse(readFileSync(resolvePackagePath('package.json'), 'utf8')) as Interfaces.PJSON;
    await run(argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv, {
      root: resolvePackagePath(),
      pjson,
      userPlugins: false,
      devPlugins: false,
    });
  } catch (error) {
    reportFailure(toUnknownCommandError(error) ?? error);
  }
}

function reportFailure(error: unknown): void {
  const debug = readVariable(process.env, 'BXSHEF_DEBUG') !== undefined;
  process.stderr.write(`${escapeCiCommands(escapeControlCharacters(describeFailure(error, debug)))}\n`);
  process.exitCode = 2;
}

function toUnknownCommandError(error: unknown): CannotCheckError | undefined {
  const id = error instanceof Error ? /^command (.+) not found\.?$/i.exec(error.message)?.[1] : undefined;
  if (id === undefined) return undefined;
  const manifest = JSON.parse(readFileSync(resolvePackagePath('oclif.manifest.json'), 'utf8')) as Interfaces.Manifest;
  const commandNames = Object.keys(manifest.commands).map((command) => command.replaceAll(':', ' '));
  const input = id.replaceAll(':', ' ');
  const hint = formatDidYouMean(input, commandNames);
  const command = commandNames.filter((name) => input.startsWith(`${name} `)).sort((a, b) => b.length - a.length)[0];
  if (command && !hint) {
    const extra = input.slice(command.length + 1);
    return new CannotCheckError(
      t('"{command}" takes no argument "{extra}".', { command, extra }),
      t('See bxshef {command} --help.', { command }),
    );
  }
  return new CannotCheckError(t('There is no command "{input}".', { input }) + hint, t('See bxshef --help.'));
}

/** Ignores EPIPE: a reader such as `head` may close the pipe early, and that must not change the exit status. */
function ignoreClosedPipe(error: Error): void {
  if (getErrorCode(error) !== 'EPIPE') throw error;
}
