import { isMap, isScalar, parseDocument } from 'yaml';
import type { SourceSearch } from '../php/source-search.js';
import { OPEN_SECTION, type ConfigStyle, type ConfigSection, type KeyUse } from './section.js';

const YAML_FENCE = /```ya?ml\s[^]*?```/g;
const NODE = /->\w+Node\(\s*['"]([\w.-]+)['"]|->node\(\s*['"]([\w.-]+)['"]/g;
const HAS_ENTRIES = /[pP]rototype\(|useAttributeAsKey/;
const ACCEPTS_EXTRA_KEYS = /ignoreExtraKeys|beforeNormalization/;

/** Creates the Symfony style: a bundle's `TreeBuilder('jobkit')` declares the keys allowed under `jobkit:` in YAML. */
export function createSymfonyConfigStyle(search: SourceSearch): ConfigStyle {
  const findDefinitions = (root: string): string[] =>
    search
      .findFilesContaining('TreeBuilder(')
      .map(({ text }) => text)
      .filter((text) => text.includes(`TreeBuilder('${root}'`) || text.includes(`TreeBuilder("${root}"`));

  return {
    findRoots: (text) =>
      text.includes('config/packages') || /symfony/i.test(text)
        ? (text.match(YAML_FENCE) ?? []).flatMap((fence) => fence.match(/^[a-z]\w*(?=:\s*$)/gm) ?? [])
        : [],
    loadSection: (root) => {
      const definitions = findDefinitions(root);
      return definitions.length > 0 ? parseTreeBuilder(definitions.join('\n')) : undefined;
    },
    findUses: (_text, snippets) =>
      snippets
        .filter(({ language }) => /^ya?ml$/.test(language))
        .flatMap(({ code, start }) => extractYamlKeys(parseDocument(code, { uniqueKeys: false }).contents, start))
        .map(({ name, children }) => ({ root: name, keys: children })),
    // Other files may append nodes, and a key may have a second spelling.
    isReadByLibrary: (root, path) => {
      const key = path.at(-1)!.replaceAll('-', '_');
      const spellings = [`'${key}'`, `"${key}"`];
      const isInDefinition = findDefinitions(root).some((text) =>
        spellings.some((spelling) => text.includes(spelling)),
      );
      return (
        isInDefinition ||
        /^(?:enabled|<<)$/.test(key) ||
        search.findFilesContaining(...spellings.map((spelling) => `Node(${spelling}`)).length > 0
      );
    },
  };
}

/**
 * Builds a section from the source of a `TreeBuilder`. Builders are passed between methods, so a node's depth cannot be
 * determined statically: every name in `definition` is accepted at any depth. The only fact extracted for each node is
 * whether users choose the keys under it.
 */
function parseTreeBuilder(definition: string): ConfigSection {
  const fixedSection: ConfigSection = { keys: new Map() };
  const listSection: ConfigSection = { keys: new Map(), wildcard: fixedSection };
  const nodes = [...definition.matchAll(NODE)];
  for (const [index, node] of nodes.entries()) {
    const name = (node[1] ?? node[2])!;
    const [nodeHead = '', afterChildren] = definition.slice(node.index, nodes[index + 1]?.index).split('->children()');
    const hasChildren =
      afterChildren !== undefined && !/->end\(\)/.test(nodeHead.replace(/beforeNormalization[^]*/, ''));
    const section =
      !hasChildren || ACCEPTS_EXTRA_KEYS.test(nodeHead)
        ? OPEN_SECTION
        : HAS_ENTRIES.test(nodeHead)
          ? listSection
          : fixedSection;
    fixedSection.keys.set(name, (fixedSection.keys.get(name) ?? section) === section ? section : OPEN_SECTION);
  }
  const rootHead = definition.slice(0, nodes[0]?.index);
  return nodes.length === 0 || HAS_ENTRIES.test(rootHead) || ACCEPTS_EXTRA_KEYS.test(rootHead)
    ? OPEN_SECTION
    : fixedSection;
}

function extractYamlKeys(node: unknown, start: number): KeyUse[] {
  if (!isMap(node)) return [];
  return node.items.flatMap(({ key, value }) =>
    isScalar(key) && typeof key.value === 'string'
      ? { name: key.value, offset: start + key.range![0], children: extractYamlKeys(value, start) }
      : [],
  );
}
