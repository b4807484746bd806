import { CodeCursor } from './code-cursor.js';
import { getBitrixModuleId, normalizePhpName, qualifyName, getRootSegment, getShortName } from './names.js';

/** A class of a snippet that cannot be declared until a class of another Bitrix module is loadable. */
export interface ModuleUse {
  /** The offset of the `class` keyword. */
  offset: number;
  className: string;
  ancestor: string;
  /** `crm` for `Bitrix\Crm\…`, `acme.lib` for `Acme\Lib\…`. */
  module: string;
  /** The modules that the snippet includes before `offset`. */
  included: string[];
}

const STATEMENT = new RegExp(
  [
    String.raw`\bnamespace\s+(?<namespace>[\w\\]+)\s*[;{]`,
    String.raw`\buse\s+(?<uses>[\w\\][\w\\\s,]*(?:\{[\w\\\s,]*\})?)\s*[;{]`,
    String.raw`::\s*(?:include|require)(?:Shareware)?Module(?:Ex)?\s*\(\s*(?:['"](?<module>[\w.]+)['"])?`,
    String.raw`\b(?:class|interface|trait|enum)(?<![$>:]\w+)\s+(?!extends\b|implements\b)(?<name>\w+)(?<head>[\w\\\s,:]*)`,
    '(?<brace>[{}])',
  ].join('|'),
  'gi',
);

/**
 * Finds the classes in `source` that inherit from a Bitrix module before it is included. Uses regular expressions
 * because it runs on every lint, where loading a parser is too slow.
 */
export function findUnloadedModules(source: string, startsIn: 'html' | 'code'): ModuleUse[] {
  const cursor = new CodeCursor(source, startsIn);
  const imports = new Map<string, string>();
  const moduleUses: ModuleUse[] = [];
  const included: string[] = [];
  let namespace = '';
  let depth = 0;
  let currentClass: (Omit<ModuleUse, 'ancestor' | 'module'> & { depth: number }) | undefined;

  const recordAncestor = (written: string): void => {
    const base = written.startsWith('\\') ? undefined : imports.get(getRootSegment(written).toLowerCase());
    const ancestor = normalizePhpName(base ? base + written.slice(getRootSegment(written).length) : written);
    const isRelative = !base && !written.startsWith('\\') && namespace !== '';
    const module = isRelative ? undefined : getBitrixModuleId(ancestor);
    if (!currentClass || !module || module === 'main' || module === getBitrixModuleId(qualifyName(namespace, 'X')))
      return;
    const { offset, className, included: includedModules } = currentClass;
    if (includedModules.includes(module) || includedModules.includes('*')) return;
    if (!moduleUses.some((use) => use.offset === offset && use.module === module)) {
      moduleUses.push({ offset, className, ancestor, module, included: includedModules });
    }
  };

  STATEMENT.lastIndex = 0;
  for (let match = STATEMENT.exec(source); match; match = STATEMENT.exec(source)) {
    const { 0: text, index, groups = {} } = match;
    if (!cursor.isCode(index)) {
      // A match that starts in a comment may extend into code.
      STATEMENT.lastIndex = index + 1;
      continue;
    }
    if (groups.namespace) {
      namespace = groups.namespace;
    } else if (groups.name) {
      currentClass = { offset: index, className: groups.name, included: [...included], depth };
      groups.head?.match(/[\w\\]+/g)?.forEach(recordAncestor);
    } else if (groups.uses) {
      if (currentClass) groups.uses.match(/[\w\\]+/g)?.forEach(recordAncestor);
      else for (const [alias, name] of parseUseStatement(groups.uses)) imports.set(alias.toLowerCase(), name);
    } else if (!groups.brace) {
      // An argument that is not a literal could name any module.
      included.push(groups.module?.toLowerCase() ?? '*');
    }
    if (text.endsWith('{')) depth++;
    else if (text === '}' && --depth === currentClass?.depth) currentClass = undefined;
  }
  return moduleUses;
}

function parseUseStatement(list: string): [alias: string, name: string][] {
  const [prefix = '', group] = list.split('{');
  return [...(group ?? prefix).matchAll(/([\w\\]+)(?:\s+as\s+(\w+))?/gi)].map(([, written = '', alias]) => {
    const name = normalizePhpName(group ? prefix.trim() + written : written);
    return [alias ?? getShortName(name), name];
  });
}
