export interface ConsoleCommand {
  /** Long option names, without the leading dashes. */
  options: string[];
  /** Where further options may come from: nowhere, other code of the library, or a parent class outside it. */
  extraOptionsSource: 'none' | 'library' | 'outside';
}

const STRING = String.raw`(?:'([^']*)'|"([^"]*)"|<<<['"]?\w+['"]?([^;]*);)`;
/** Laravel's `name {argument} {--o|option=}`. */
const SIGNATURE = new RegExp(String.raw`(?:\$signature\s*=|Signature\(|Artisan::command\()\s*${STRING}(\s*\.)?`, 'g');
/** Symfony's ways to name a command, which Bitrix commands also use, and similar attributes. */
const NAME_DECLARATION = new RegExp(
  String.raw`(?:\$(?:defaultName|name)\s*=|#\[[\w\\]*Command\((?:\s*name:)?|->setName\(|parent::__construct\(|const \w*NAME\s*=)\s*${STRING}`,
  'g',
);
const ALIASES = /(?:\$aliases\s*=|aliases:|setAliases\(|Aliases\()\s*\[([^\]]*)\]/g;
const COMMAND_NAME = /^[a-z][\w-]*(?:[:.][\w-]+)*$/;
const ADDS_OPTION = /(?:->addOption|new [\w\\]*InputOption)\(\s*(?:name:\s*)?(?:['"](?:--)?([\w-]+)['"]\s*[,)])?/g;
/** Ways to add options that `extractCommands` does not parse. */
const ADDS_OPTIONS_INDIRECTLY =
  /getOptions\(\)\s*[:{]|#\[(?:Option|MapInput)\b|ignoreValidationErrors|^\s+use [\w\\, ]+[;{]|\bIsolatable\b|signature\s*\.=|\$this->signature|function configure\b[^}]*(?:\$this->(?!set|add(?:Option|Argument|Usage))|::)\w+\(/m;
const FRAMEWORK_COMMAND = /^\\?(?:Illuminate\\Console|Symfony\\Component\\Console\\Command)\\Command$/;

/** Returns the commands that the PHP source `text` declares, with one entry for each name and alias. */
export function extractCommands(text: string): [string, ConsoleCommand][] {
  const parent = findParentClass(text);
  const isCommandClass = /Command$/.test(parent ?? '') || /#\[[\w\\]*AsCommand\b/.test(text);
  const addedOptions = [...text.matchAll(ADDS_OPTION)].map(([, name]) => name);
  const signatures = [...text.matchAll(SIGNATURE)].map((match) => ({
    written: getStringLiteral(match).trim(),
    isConcatenated: !!match[4],
  }));
  const hasOnlyLiteralOptions =
    !ADDS_OPTIONS_INDIRECTLY.test(text) &&
    !addedOptions.includes(undefined) &&
    !signatures.some(({ isConcatenated }) => isConcatenated);
  const extendsBaseCommand = FRAMEWORK_COMMAND.test(parent ?? '');
  const inheritsFromFramework = !extendsBaseCommand && /^\\?(?:Illuminate|Symfony)\\/.test(parent ?? '');
  const extraOptionsSource = inheritsFromFramework
    ? 'outside'
    : extendsBaseCommand && hasOnlyLiteralOptions
      ? 'none'
      : 'library';

  const createCommand = (signature: string): ConsoleCommand => {
    const signatureOptions = [...signature.matchAll(/\{\s*--(?:\w+\s*\|\s*)?([\w-]+)/g)].map(([, name]) => name);
    return { options: [...signatureOptions, ...addedOptions].filter((name) => name !== undefined), extraOptionsSource };
  };
  const names = [
    ...[...text.matchAll(NAME_DECLARATION)].flatMap((match) =>
      isCommandClass || match[0].startsWith('#') ? getStringLiteral(match).split('|') : [],
    ),
    ...[...text.matchAll(ALIASES)].flatMap(([, list]) => (isCommandClass && list!.match(/[\w:.-]+/g)) || []),
  ];
  return [
    ...names.map((name): [string, ConsoleCommand] => [
      name,
      createCommand(signatures.map(({ written }) => written).join(' ')),
    ]),
    ...signatures.map(({ written }): [string, ConsoleCommand] => [written.split(/[\s{]/)[0]!, createCommand(written)]),
  ].filter(([name]) => COMMAND_NAME.test(name));
}

function getStringLiteral([, single, double, heredoc]: RegExpExecArray): string {
  return single ?? double ?? heredoc ?? '';
}

/** Returns the parent of the first class in `text` that has one, fully qualified if the file imports it. */
function findParentClass(text: string): string | undefined {
  const written = /^(?:\w+ )*class \w+\s+extends\s+([\w\\]+)/m.exec(text)?.[1];
  const imports = [...text.matchAll(/^use ([\w\\]+)(?: as (\w+))?;/gm)];
  return imports.find(([, fullName, alias]) => (alias ?? fullName!.split('\\').at(-1)) === written)?.[1] ?? written;
}
