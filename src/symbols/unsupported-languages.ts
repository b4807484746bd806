import { t } from '../core/messages.js';
import type { Document } from '../skills/types.js';
import type { Language } from './language.js';
import { createUnchecked, type Mention } from './mention.js';
import type { SourceTree } from './source-tree.js';

/**
 * The fence labels and file extensions of each language, by title. Shell, data and markup languages are omitted: they
 * use no library API.
 */
const LABELS_BY_LANGUAGE: Record<string, string> = {
  '1C': 'bsl 1c',
  C: 'c',
  'C#': 'cs csharp c#',
  'C++': 'cpp c++ cc cxx hpp',
  Clojure: 'clj clojure',
  Crystal: 'cr crystal',
  Dart: 'dart',
  Elixir: 'ex exs elixir',
  Erlang: 'erl erlang',
  'F#': 'fs fsharp f#',
  Fortran: 'f90 fortran',
  GDScript: 'gd gdscript',
  Go: 'go golang',
  Groovy: 'groovy',
  Haskell: 'hs haskell',
  Java: 'java',
  Julia: 'jl julia',
  Kotlin: 'kt kts kotlin',
  Lua: 'lua luau',
  Nim: 'nim',
  'Objective-C': 'objc objective-c objectivec',
  OCaml: 'ml ocaml',
  Pascal: 'pas pascal delphi',
  Perl: 'pl pm perl',
  Python: 'py pyi python python3 pycon',
  R: 'r',
  Ruby: 'rb ruby',
  Rust: 'rs rust',
  Scala: 'scala',
  Solidity: 'sol solidity',
  Swift: 'swift',
  'Visual Basic': 'vb vbnet',
  Zig: 'zig',
};
const LANGUAGE_BY_LABEL = new Map(
  Object.entries(LABELS_BY_LANGUAGE).flatMap(([title, labels]) => labels.split(' ').map((label) => [label, title])),
);

/** Counts the code blocks in languages that lint cannot read. The symbol of each mention is the language's title. */
export function openUnsupportedLanguages({ otherExtensions }: SourceTree): Language {
  const libraryLanguages = new Set([...otherExtensions].map((extension) => LANGUAGE_BY_LABEL.get(extension)));
  const findMentions = ({ blocks }: Document): Mention[] =>
    blocks.flatMap((block) => {
      const language = block.kind === 'code' && LANGUAGE_BY_LABEL.get(block.language);
      if (!language) return [];
      const resolution = createUnchecked('unsupported-language', t('lint cannot read this language'));
      const warning = libraryLanguages.has(language)
        ? t('This example was not checked against the {language} source under --code, which lint cannot read.', {
            language,
          })
        : undefined;
      return { offset: block.start, symbol: language, ...resolution, warning };
    });
  return {
    declares: () => false,
    findMentionsInSkills: (skills) =>
      Promise.resolve(new Map(skills.flat().map((document) => [document, findMentions(document)]))),
    findMentionsInFiles: () => Promise.resolve(new Map()),
  };
}
