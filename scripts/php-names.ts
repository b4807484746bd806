// Lists the functions and classes of the PHP on PATH, so that lint takes none of them for a library's.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

const LIST = `echo json_encode([
  PHP_MAJOR_VERSION . '.' . PHP_MINOR_VERSION,
  get_defined_functions()['internal'],
  array_merge(get_declared_classes(), get_declared_interfaces()),
]);`;

const [version, functions, classes]: [string, string[], string[]] = JSON.parse(
  execFileSync('php', ['-r', LIST], { encoding: 'utf8' }),
);

const wrapNames = (names: string[]): string => `${names.sort().join(' ')} `.replace(/(.{1,120}) /g, '$1\n');

writeFileSync(
  `${import.meta.dirname}/../src/symbols/php/syntax/builtin-names.ts`,
  `// Written by scripts/php-names.ts from PHP ${version}.\n\n` +
    `export const FUNCTIONS = \`\n${wrapNames(functions.filter((name) => !name.includes('\\')))}\`;\n\n` +
    `export const CLASSES = \`\n${wrapNames(classes.filter((name) => !name.includes('\\')))}\`;\n`,
);
