import { ts } from 'ts-morph';
import { createUnparsedMention, type Mention } from '../mention.js';
import { checkImport } from './check-import.js';
import { Compilation } from './compilation.js';
import { ExportReader } from './exports.js';
import { findImports } from './imports.js';
import { catchStackOverflow, isNestedTooDeeply } from './nesting.js';
import { splitSpecifier, type NpmPackages } from './packages.js';
import { ModuleResolver } from './resolver.js';
import type { Script } from './scripts.js';
import { buildUnits, type CompilationUnit } from './units.js';
import { checkArgumentCount } from './uses/argument-count.js';
import { checkMemberAccess } from './uses/member.js';
import { checkOptionKeys } from './uses/option-key.js';
import type { UsageCheck } from './uses/usage-check.js';

const USAGE_CHECKS: UsageCheck[] = [checkMemberAccess, checkOptionKeys, checkArgumentCount];

/** Checks each script's imports from the library and its uses of them. Offsets are relative to the script's start. */
export function checkScripts(groups: Script<unknown>[][], packages: NpmPackages): Map<Script<unknown>, Mention[]> {
  const resolver = new ModuleResolver(packages);
  const reader = new ExportReader(resolver);
  const tooDeepScripts = new Set(groups.flat().filter(({ code }) => isNestedTooDeeply(code)));
  const parsableGroups = groups.map((scripts) => scripts.filter((script) => !tooDeepScripts.has(script)));
  const mentions = new Map(parsableGroups.flat().map((script) => [script, checkImports(script, packages, reader)]));

  const [{ directory } = { directory: '/' }] = packages.values();
  const units = buildUnits(parsableGroups, `${directory}/__example`);
  const unitsWithStatements = units.filter(({ hasStatements }) => hasStatements);
  // The library's own code or types can be too deep for the compiler as well.
  const compilation =
    unitsWithStatements.length > 0 ? catchStackOverflow(() => new Compilation(units, resolver)) : undefined;
  for (const unit of unitsWithStatements) {
    const usageMentions = compilation && catchStackOverflow(() => checkUsages(unit, compilation));
    if (usageMentions) mentions.get(unit.script)!.push(...usageMentions);
    else tooDeepScripts.add(unit.script);
  }
  for (const script of tooDeepScripts)
    mentions.getOrInsert(script, []).push(createUnparsedMention('TypeScript', 'too-deep'));
  return mentions;
}

function checkImports({ code }: Script<unknown>, packages: NpmPackages, reader: ExportReader): Mention[] {
  return findImports(code).flatMap((imported) => {
    const owner = packages.get(splitSpecifier(imported.specifier).name);
    return owner ? { offset: imported.offset, symbol: imported.name, ...checkImport(imported, owner, reader) } : [];
  });
}

function checkUsages(unit: CompilationUnit, compilation: Compilation): Mention[] {
  const mentions: Mention[] = [];
  const visitNode = (node: ts.Node): void => {
    for (const usageCheck of USAGE_CHECKS) mentions.push(...usageCheck(node, unit, compilation));
    ts.forEachChild(node, visitNode);
  };
  visitNode(compilation.getSourceFile(unit));
  return mentions.map((mention) => ({ ...mention, offset: unit.start + mention.offset }));
}
