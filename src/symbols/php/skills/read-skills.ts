import type { Document } from '../../../skills/types.js';
import { readDeclarations } from '../declarations/declarations.js';
import type { PhpLibrary } from '../declarations/library.js';
import { LocalCode, type SharedNames } from '../declarations/local-code.js';
import { isBitrixName, normalizePhpName } from '../syntax/names.js';
import type { ParsedCode } from '../types/scope.js';
import { collectNameBindings, NameBindings, selectTrustedBindings, type NameBinding } from './name-bindings.js';
import { parsePhpDocument, type ParsedPhpDocument, type PhpSnippet } from './read-document.js';
import { SkillNameResolver } from './skill-name-resolver.js';

/** A parsed document with its declarations and name resolver. */
export interface ResolvedPage extends ParsedPhpDocument {
  snippets: (PhpSnippet & ParsedCode)[];
  nameResolver: SkillNameResolver;
}

export interface ResolvedSkill {
  pages: ResolvedPage[];
  local: LocalCode;
}

/** Skills that name at least this many classes of other packages, and none of the library's, are about other code. */
const MIN_FOREIGN_CLASS_COUNT = 3;

/**
 * Parses all documents and builds their name resolvers. This precedes all checks, since a name may be declared later or
 * in another file.
 */
export function resolveSkills(skills: readonly (readonly Document[])[], library: PhpLibrary): ResolvedSkill[] {
  const parsedSkills = skills.map((documents) =>
    documents
      .map(parsePhpDocument)
      .map((parsedDocument) => ({ ...parsedDocument, names: collectNameBindings(parsedDocument) })),
  );
  const isAboutLibrary = !isAboutOtherCode(
    parsedSkills.flat().flatMap(({ names }) => names),
    library,
  );
  const kind = isAboutLibrary ? 'examples' : 'examples-of-other-code';
  const boundSkills = parsedSkills.map((documents) =>
    documents.map(({ names, ...parsedDocument }) => ({
      ...parsedDocument,
      trustedBindings: isAboutLibrary ? selectTrustedBindings(names, parsedDocument.document, library) : names,
    })),
  );
  const setBindings = new NameBindings(boundSkills.flat().flatMap(({ trustedBindings }) => trustedBindings));
  const sharedNames: SharedNames = { namespaces: new Set(), classes: new Set(), macros: new Set() };

  return boundSkills.map((documents) => {
    const skillBindings = new NameBindings(documents.flatMap(({ trustedBindings }) => trustedBindings));
    const local = new LocalCode(kind, sharedNames);
    const examples = new Map<string, Set<string>>();
    const documentResolvers = documents.map((parsedDocument) => ({
      parsedDocument,
      nameResolver: new SkillNameResolver(library, examples, {
        document: new NameBindings(parsedDocument.trustedBindings),
        skill: skillBindings,
        set: setBindings,
      }),
    }));
    // Register all class names before reading any declaration, since a class may extend one that comes later.
    for (const { parsedDocument, nameResolver } of documentResolvers)
      for (const snippet of parsedDocument.snippets) nameResolver.registerClasses(snippet);
    return {
      local,
      pages: documentResolvers.map(({ parsedDocument, nameResolver }) =>
        registerDeclarations(parsedDocument, nameResolver, local),
      ),
    };
  });
}

function registerDeclarations(
  parsedDocument: ParsedPhpDocument,
  nameResolver: SkillNameResolver,
  local: LocalCode,
): ResolvedPage {
  const snippets = parsedDocument.snippets.map((snippet) => {
    const declarations = readDeclarations(snippet.syntax, snippet.imports, 'local', nameResolver);
    local.add(declarations, snippet.imports.namespaces);
    return { ...snippet, declarations };
  });
  for (const { declared, written } of parsedDocument.mentions)
    if (declared) local.addNamespace(normalizePhpName(written));
  return { ...parsedDocument, snippets, nameResolver };
}

function isAboutOtherCode(bindings: readonly NameBinding[], library: PhpLibrary): boolean {
  const names = [...new Set(bindings.map(({ name }) => name))];
  const foreignNames = names.filter((name) => !isBitrixName(name) && !name.startsWith('App\\'));
  return (
    foreignNames.length >= MIN_FOREIGN_CLASS_COUNT &&
    !names.some((name) => library.getOwnedDepth(name) > 0 || library.findClassesEndingIn(name).length > 0)
  );
}
