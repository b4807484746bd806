import type { Document } from '../../../skills/types.js';
import { toPhpSource, getBlockCode, isPhpBlock } from '../../snippets.js';
import { findMentionsOutsideCode, findMentionsInStrings } from '../syntax/literals.js';
import { ImportTable } from '../syntax/imports.js';
import { parseSnippet, type SyntaxTree } from '../syntax/parse.js';
import { collectWrittenNames, type WrittenName } from '../syntax/written-names.js';
import { findTextMentions, type TextMention } from '../syntax/text-mentions.js';
import { findCodeSpans } from './code-spans.js';

export interface PhpSnippet {
  start: number;
  text: string;
  syntax: SyntaxTree;
  imports: ImportTable;
  /** Absent for an inline code span, whose names are found as text mentions. */
  names?: WrittenName[];
}

/** The PHP snippets and names in a document, before name resolution. */
export interface ParsedPhpDocument {
  document: Document;
  snippets: PhpSnippet[];
  /** The names outside PHP code, including the frontmatter. */
  mentions: TextMention[];
}

/** The code spans that are parsed: a method chain, a call on a variable, or a call with a named argument. */
const PARSABLE_SPAN = /^\$\w+\??->\w|^[\w\\(].*\)\??->\w|^(?:#\[|new |[\w\\]+::)[\w\\]+\((?:.*, )?\w+: /;

export function parsePhpDocument(document: Document): ParsedPhpDocument {
  const { text } = document.file;
  const snippets: PhpSnippet[] = [];
  const mentions: TextMention[][] = [];
  let textStart = 0;
  for (const block of document.blocks) {
    if (block.kind !== 'code') {
      for (const span of findCodeSpans(text, block)) {
        if (PARSABLE_SPAN.test(span.text)) snippets.push(parsePhpSnippet(span.text, span.start));
      }
    } else if (isPhpBlock(document, block)) {
      const { start, end } = block.content;
      const snippet = parsePhpSnippet(getBlockCode(document, block), start);
      const snippetMentions = [...findMentionsInStrings(snippet.syntax), ...findMentionsOutsideCode(snippet.syntax)];
      snippets.push({ ...snippet, names: collectWrittenNames(snippet.syntax) });
      mentions.push(
        findTextMentions(text.slice(textStart, start), textStart),
        snippetMentions.map((textMention) => shiftMention(textMention, start)),
      );
      textStart = end;
    }
  }
  mentions.push(findTextMentions(text.slice(textStart), textStart));
  return { document, snippets, mentions: mentions.flat() };
}

function parsePhpSnippet(text: string, start: number): PhpSnippet {
  const { source, startsIn } = toPhpSource(text);
  const syntax = parseSnippet(source, startsIn);
  return { start, text, syntax, imports: new ImportTable(syntax) };
}

function shiftMention({ offset, member, ...mention }: TextMention, distance: number): TextMention {
  return { ...mention, offset: offset + distance, member: member && { ...member, offset: member.offset + distance } };
}
