import type { Document } from '../../skills/types.js';
import { getBlockCode } from '../snippets.js';

const SCRIPT_LANGUAGE = /^(?:[cm]?[jt]sx?|javascript|typescript|node)(?![\w-])/;
const MAY_CONTAIN_SCRIPT = /^(?:$|(?:vue|svelte|astro|html|mdx)(?![\w-]))/;
const CODE_SPAN = /`([^`\n]+)`/g;
/** `queue.push()` or `createQueue({ … })`. */
const CALL = /^(?:await |new )?[\w$]+(?:(?:\??\.[\w$]+)+\(|\(\{)/;
/** `QueueOptions.paused`, and not a file's name. */
const MEMBER_OF_TYPE = /^[A-Z][a-z]\w*\.(?!(?:[cm]?[jt]sx?|json|mdx?|vue|svelte|astro|s?css|html|php)$)[a-z]\w+$/;
const SPECIFIER = /\b(?:from|require\s*\(|import\s*\()\s*['"]([^'"\n]+)['"]/g;

/** A piece of code, with its offset in the document or file `origin`. */
export interface Script<Origin> {
  origin: Origin;
  code: string;
  start: number;
  /** The file path. Absent for an example. */
  path?: string;
  /** True for an inline code span, which usually names a call and omits its arguments. */
  isInProse?: boolean;
}

/**
 * Returns the fenced scripts, other code blocks with an import, and code spans with an import, a call or a type's
 * member.
 */
export function extractScripts(document: Document): Script<Document>[] {
  return document.blocks.flatMap((block) => {
    if (block.kind === 'code') {
      const isScript = SCRIPT_LANGUAGE.test(block.language);
      if (!isScript && !MAY_CONTAIN_SCRIPT.test(block.language)) return [];
      const code = stripMarkup(getBlockCode(document, block));
      return isScript || findImportSpecifiers(code).length > 0
        ? [{ origin: document, code, start: block.content.start }]
        : [];
    }
    const spans = [...document.file.text.slice(block.start, block.end).matchAll(CODE_SPAN)];
    return spans.flatMap(({ 1: code = '', index }) => {
      const isUse = CALL.test(code) || MEMBER_OF_TYPE.test(code);
      const isImport = /^(?:import|const|export) /.test(code) && findImportSpecifiers(code).length > 0;
      return isUse || isImport ? { origin: document, code, start: block.start + index + 1, isInProse: isUse } : [];
    });
  });
}

/** Returns the module specifiers that `code` seems to import, without loading a parser. */
export function findImportSpecifiers(code: string): string[] {
  return [...code.matchAll(SPECIFIER)].map(([, specifier]) => specifier!);
}

/** Blanks everything outside the `<script>` elements of a component or page, preserving the length. */
function stripMarkup(code: string): string {
  if (!/^\s*</.test(code) || !code.includes('<script')) return code;
  return code.replace(/(?:^|<\/script>)[^]*?(?:<script(?:"[^"]*"|[^>"])*>|$)/g, (markup) =>
    ';'.padEnd(markup.length).slice(0, markup.length),
  );
}
