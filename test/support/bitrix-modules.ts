import { createTestDirectory, type FileTree } from './files.js';

interface ModuleOptions {
  id?: string;
  install?: string;
  uninstall?: string;
  files?: FileTree;
}

/**
 * Returns the files of a module whose DoInstall registers it and runs `install`, and whose DoUninstall runs `uninstall`
 * and unregisters it. `$root` is the document root.
 */
export function createModuleTree({
  id = 'acme.demo',
  install = '',
  uninstall = '',
  files = {},
}: ModuleOptions = {}): FileTree {
  const preamble = `global $APPLICATION, $DB; $root = $_SERVER['DOCUMENT_ROOT'];`;
  return {
    'install/index.php': `<?php
use Bitrix\\Main\\Config\\Option;
class ${id.replaceAll('.', '_')} extends CModule {
  public $MODULE_ID = '${id}';
  function DoInstall() { ${preamble} IsModuleInstalled('${id}') || RegisterModule('${id}');
    ${install}
  }
  function DoUninstall() { ${preamble}
    ${uninstall}
    UnRegisterModule('${id}');
  }
}`,
    ...files,
  };
}

export const createModuleDirectory = (options?: ModuleOptions) => createTestDirectory(createModuleTree(options));

/** Returns PHP code for `install` that registers an event handler, and for `uninstall` that removes it. */
export function createHandlerCode(event: string, target = `'Handlers', 'run'`, sourceModule = 'main') {
  const handler = `'${sourceModule}', '${event}', $this->MODULE_ID, ${target}`;
  return { install: `RegisterModuleDependences(${handler});`, uninstall: `UnRegisterModuleDependences(${handler});` };
}

export const prefixTree = (directory: string, tree: FileTree): FileTree =>
  Object.fromEntries(Object.entries(tree).map(([name, content]) => [`${directory}/${name}`, content]));

export const formatChangeNames = (changes: { kind: string; name: string }[]) =>
  changes.map(({ kind, name }) => `${kind} ${name}`);
