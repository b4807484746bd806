export interface CommandToken {
  name: string;
  offset: number;
}

/** An occurrence of a command in a text, with its long options. */
export interface CommandInvocation extends CommandToken {
  options: CommandToken[];
  /** False for a bare command name in prose, with no `artisan`, `bin/console` or PHP call before it. */
  hasRunner: boolean;
}

const NAME = String.raw`[a-z][\w-]*(?:[:.][\w-]+)*(?![\w:.-]*[{<$*]|:|[\w-])`;
const RUNNER = String.raw`(?:\bartisan|bin/console|\bsymfony console|\bbitrix\.php)`;
/** The rest of a shell line, with its continuations. */
const REST_OF_LINE = String.raw`(?:\\\r?\n|[^\n|;&#\x60])*`;
const IN_SHELL = new RegExp(String.raw`${RUNNER}(?: +-\S+)* +(${NAME})(${REST_OF_LINE})`, 'dg');
const IN_PHP = new RegExp(
  String.raw`(?:Artisan::(?:call|queue)|->artisan|(?:Schedule::|schedule->)command)\(\s*['"](${NAME})((?:[^;()]|\([^;()]*\))*)`,
  'dg',
);
const IN_PROSE = new RegExp(String.raw`\x60(?=[\w-]+:\w)(${NAME})((?: [^\x60\n]*)?)\x60`, 'dg');
const ABOUT_COMMANDS = /\bcommands?\b|\brun\b|команд|запус/i;
const OPTION = /(?<=^|[\s'"[])--([a-zA-Z][\w-]*)/g;
const VALUE = /(?<=[= ])(['"])[^'"\n]*\1|[$<]\([^)\n]*\)?/g;
/** Three plain words in a row, or sentence punctuation, mark the end of the command and the start of prose. */
const PROSE = /(?: +\p{L}+){3} |[\p{L}\d][.,] /u;

/**
 * Cuts `line` at " -- " or where prose starts, and masks quoted values and `$(…)`: options there belong to another
 * command.
 */
function maskForeignArguments(line: string): string {
  return line
    .split(' -- ')[0]!
    .replace(VALUE, (value) => '_'.repeat(value.length))
    .split(PROSE)[0]!;
}

export function findInvocations(text: string): CommandInvocation[] {
  return [IN_SHELL, IN_PHP, IN_PROSE].flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap(({ 1: name = '', 2: argumentText = '', indices }) => {
      const [offset, argumentOffset] = indices![1]!;
      const line = text.slice(text.lastIndexOf('\n', offset) + 1, argumentOffset + 200).split('\n')[0]!;
      if (pattern === IN_PROSE && !ABOUT_COMMANDS.test(line.replace(name, ''))) return [];
      const maskedArguments =
        pattern === IN_PHP ? argumentText : maskForeignArguments(name + argumentText).slice(name.length);
      const options = [...maskedArguments.matchAll(OPTION)].map((option) => ({
        name: option[1]!,
        offset: argumentOffset + option.index,
      }));
      return { name, offset, options, hasRunner: pattern !== IN_PROSE };
    }),
  );
}
