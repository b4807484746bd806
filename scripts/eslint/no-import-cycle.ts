import { globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Rule } from 'eslint';
import ts from 'typescript';
import { visitRelativeImports } from './relative-imports.ts';

/** For each file or directory, the siblings that it imports from. */
type ImportGraph = Map<string, Set<string>>;

/** An editor lints with one long-lived process, so a graph is rebuilt after this time. */
const GRAPH_LIFETIME_MS = 10_000;
const graphCache = new Map<string, { graph: ImportGraph; expiresAt: number }>();

/** Returns the two siblings, files or directories, that contain `importer` and `imported`. */
function getSiblingPair(importer: string, imported: string): [string, string] {
  const [from, to] = [importer.split(path.sep), imported.split(path.sep)];
  const length = from.findIndex((segment, index) => segment !== to[index]) + 1;
  return [from.slice(0, length).join(path.sep), to.slice(0, length).join(path.sep)];
}

function resolveImport(importer: string, specifier: string): string {
  return path.resolve(path.dirname(importer), specifier).replace(/\.js$/, '.ts');
}

/** Type imports count too, because a reader has to follow them. */
function buildImportGraph(root: string): ImportGraph {
  const graph: ImportGraph = new Map();
  for (const name of globSync('**/*.ts', { cwd: root })) {
    const file = path.join(root, name);
    for (const { fileName: specifier } of ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles) {
      if (!specifier.startsWith('.')) continue;
      const [from, to] = getSiblingPair(file, resolveImport(file, specifier));
      graph.getOrInsert(from, new Set()).add(to);
    }
  }
  return graph;
}

function getImportGraph(root: string): ImportGraph {
  const cached = graphCache.get(root);
  if (cached && cached.expiresAt > Date.now()) return cached.graph;
  const graph = buildImportGraph(root);
  graphCache.set(root, { graph, expiresAt: Date.now() + GRAPH_LIFETIME_MS });
  return graph;
}

function findShortestPath(graph: ImportGraph, start: string, goal: string): string[] | undefined {
  const paths = new Map([[start, [start]]]);
  for (const [node, nodePath] of paths) {
    if (node === goal) return nodePath;
    for (const next of graph.get(node) ?? []) paths.getOrInsert(next, [...nodePath, next]);
  }
  return undefined;
}

/** In every directory under `src`, the files and subdirectories must have an order in which imports point one way. */
export const noImportCycle: Rule.RuleModule = {
  meta: {
    type: 'problem',
    messages: { cycle: 'This import closes a cycle: {{cycle}}. Move what both need to a lower file or directory.' },
  },
  create: (context) =>
    visitRelativeImports((node, specifier) => {
      const [from, to] = getSiblingPair(context.filename, resolveImport(context.filename, specifier));
      const pathBack = findShortestPath(getImportGraph(path.join(context.cwd, 'src')), to, from);
      if (!pathBack) return;
      const cycle = [from, ...pathBack].map((entry) => path.basename(entry)).join(' → ');
      context.report({ node, messageId: 'cycle', data: { cycle } });
    }),
};
