import { t } from '../../core/messages.js';
import { findNearSpellings } from '../../core/spelling.js';
import type { Language } from '../language.js';
import { formatAdvice, FOUND, createUnchecked, type Resolution, type Mention } from '../mention.js';
import { createPlainTextLanguage } from '../plain-text.js';
import { SourceSearch } from '../php/source-search.js';
import type { SourceTree } from '../source-tree.js';
import { extractCommands, type ConsoleCommand } from './commands.js';
import { findInvocations, type CommandInvocation } from './invocations.js';

/**
 * Namespaces that frameworks and many packages add commands to, so an unknown command in one may belong to any of them.
 */
const SHARED_NAMESPACE =
  /^(?:|app|assets|auth|cache|config|db|debug|dev|doctrine|env|event|install|key|lint|messenger|migrate|model|optimize|orm|queue|route|router|schedule|secrets|security|storage|translate|translation|update|vendor|view)$/;
/** The generators of Laravel, Symfony, Bitrix and their best-known packages. A library often adds its own to `make:`. */
const COMMON_GENERATOR =
  /^make:(?:admin|agent|auth|cache|cast|channel|class|command|component|config|controller|crud|docker|entity|enum|event|exception|factory|filament|fixtures|form|interface|job|listener|livewire|mail|mcp|message|messenger|middleware|migration|model|module|notifications?|observer|policy|provider|queue|registration|request|reset|resource|rule|schedule|scope|security|seeder|serializer|service|session|stimulus|subscriber|tablet|test|trait|twig|user|validator|view|volt|voter|webhook)(?![a-z])/;
const GLOBAL_OPTION = /^(?:help|quiet|silent|verbose|version|ansi|interaction|env|debug|profile)$/;

/** Returns the `Language` that checks the console commands of a PHP library and their options. */
export function openConsole(tree: SourceTree): Language {
  const search = new SourceSearch(tree);
  let cachedCommands: Map<string, ConsoleCommand> | undefined;
  return createPlainTextLanguage((texts) => {
    const invocations = texts.map(findInvocations);
    if (invocations.every(({ length }) => length === 0)) return [];
    const commands = (cachedCommands ??= new Map(
      search.findFilesContaining('Command', '::command(').flatMap(({ text }) => extractCommands(text)),
    ));
    const exampleCommands = new Set(texts.flatMap(extractCommands).map(([name]) => name));
    return invocations.map((textInvocations) =>
      textInvocations.flatMap((invocation) => checkInvocation(invocation, commands, exampleCommands, search)),
    );
  });
}

/**
 * Returns the mentions of the invoked command and its options. `exampleCommands` are those that the checked texts
 * declare.
 */
function checkInvocation(
  invocation: CommandInvocation,
  commands: Map<string, ConsoleCommand>,
  exampleCommands: Set<string>,
  search: SourceSearch,
): Mention[] {
  const { name, offset, options, hasRunner } = invocation;
  const mention = { offset, symbol: name };
  if (exampleCommands.has(name)) return [{ ...mention, ...createUnchecked('example', t('an example declares it')) }];
  const siblings = [...commands.keys()].filter((other) => getCommandNamespace(other) === getCommandNamespace(name));
  const isOwnNamespace =
    siblings.length > 0 && !SHARED_NAMESPACE.test(getCommandNamespace(name)) && !COMMON_GENERATOR.test(name);
  // A library may register a command in a custom way, but its source must contain the name.
  const isNameInSource = (): boolean => isOwnNamespace && search.hasString(name, `'${name} `, `"${name} `);
  const command =
    commands.get(name) ?? (isNameInSource() ? { options: [], extraOptionsSource: 'library' as const } : undefined);
  if (command) {
    const specificOptions = options.filter((option) => !GLOBAL_OPTION.test(option.name.replace(/^no-/, '')));
    return [
      { ...mention, ...FOUND },
      ...specificOptions.map((option) => ({
        offset: option.offset,
        symbol: `${name} --${option.name}`,
        ...checkOption(option.name, name, command, search),
      })),
    ];
  }
  if (!isOwnNamespace) {
    return hasRunner
      ? [
          {
            ...mention,
            ...createUnchecked('outside-code', t('it may be a command of the framework or another package')),
          },
        ]
      : [];
  }
  const suggestions = findNearSpellings(name, siblings).slice(0, 5);
  const nextStep = formatAdvice(suggestions, t('It has {names}.', { names: formatNameList(siblings) }));
  const message = t('The code has no command {name}. {nextStep}', { name, nextStep });
  // Not proven: the reader's project may add commands to the namespace.
  return [{ ...mention, status: 'drift', kind: 'unknown-command', proven: false, message, suggestions }];
}

function checkOption(
  option: string,
  name: string,
  { options, extraOptionsSource }: ConsoleCommand,
  search: SourceSearch,
): Resolution {
  const positiveForm = option.replace(/^no-/, '');
  if (options.includes(option) || options.includes(positiveForm)) return FOUND;
  const similarOptions = findNearSpellings(option, options).map((optionName) => `--${optionName}`);
  if (extraOptionsSource === 'outside' && similarOptions.length === 0) {
    return createUnchecked('outside-code', t("the command may inherit it from the framework's"));
  }
  const variable = `$${positiveForm.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())}`;
  if (
    extraOptionsSource !== 'none' &&
    search.hasString(positiveForm, `--${positiveForm}`, `|${positiveForm}`, variable)
  ) {
    return createUnchecked('dynamic', t('the library has the word, and may add it as an option'));
  }
  const fallbackAdvice =
    options.length > 0
      ? t('It has {names}.', { names: formatNameList(options.map((optionName) => `--${optionName}`)) })
      : t('Remove it.');
  const message = t('The command {name} has no option --{option}. {nextStep}', {
    name,
    option,
    nextStep: formatAdvice(similarOptions, fallbackAdvice),
  });
  return {
    status: 'drift',
    kind: 'unknown-command',
    proven: extraOptionsSource === 'none',
    message,
    suggestions: similarOptions,
  };
}

function getCommandNamespace(command: string): string {
  return /^([^:.]+)[:.]/.exec(command)?.[1] ?? '';
}

function formatNameList(names: string[]): string {
  return [...names.slice(0, 8), ...(names.length > 8 ? ['…'] : [])].join(', ');
}
