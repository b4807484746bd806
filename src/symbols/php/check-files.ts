import type { SourceText } from '../language.js';
import type { Mention } from '../mention.js';
import { PhpChecker } from './checks/checker.js';
import { STRICT_NAME_RESOLVER, readDeclarations } from './declarations/declarations.js';
import type { PhpLibrary } from './declarations/library.js';
import { findMentionsInStrings } from './syntax/literals.js';
import { LocalCode } from './declarations/local-code.js';
import { normalizePhpName } from './syntax/names.js';
import { ImportTable } from './syntax/imports.js';
import { parsePhp } from './syntax/parse.js';
import { collectWrittenNames } from './syntax/written-names.js';
import type { NameResolver } from './types/scope.js';

/** Resolves names as PHP does. A name with no `context` comes from a string, where it is always fully qualified. */
const FILE_NAME_RESOLVER: NameResolver = {
  ...STRICT_NAME_RESOLVER,
  resolve: (written, context) => context?.resolve(written) ?? normalizePhpName(written),
};

/**
 * Returns the mentions in each `.php` file of `files`. Classes that any of the files declares are visible in all of
 * them.
 */
export function checkPhpFiles(files: readonly SourceText[], library: PhpLibrary): Map<SourceText, Mention[]> {
  const localCode = new LocalCode('solution');
  const sources = files
    .filter(({ path }) => path.endsWith('.php'))
    .map((file) => {
      const syntax = parsePhp(file.text);
      const imports = new ImportTable(syntax);
      const declarations = readDeclarations(syntax, imports, 'local');
      localCode.add(declarations, imports.namespaces);
      return { file, code: { syntax, imports, declarations } };
    });
  const checker = new PhpChecker(library, localCode);
  return new Map(
    sources.map(({ file, code }) => [
      file,
      [
        ...checker.checkNames(code, collectWrittenNames(code.syntax), FILE_NAME_RESOLVER),
        ...checker.checkNodes(code, FILE_NAME_RESOLVER),
        ...checker.checkText(findMentionsInStrings(code.syntax), FILE_NAME_RESOLVER),
      ],
    ]),
  );
}
