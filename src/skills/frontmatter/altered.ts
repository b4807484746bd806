import { t } from '../../core/messages.js';
import type { Field } from '../types.js';
import { foldLines, escapeLiteralBackslashes, unquoteYamlString } from './scalars.js';

/**
 * Detects whether valid YAML parses `field` to a different text than the author typed. If so, returns it with the typed
 * text and `altered` set.
 */
export function detectAlteration(text: string, field: Field): Field {
  const restoredField = restoreEscapes(text, field) ?? restorePlainScalar(text, field) ?? field;
  const delimiterIndex = text.slice(restoredField.span.start, restoredField.span.end).indexOf('---');
  if (restoredField.altered || delimiterIndex < 0) return restoredField;
  const message = t('Claude Code ends the frontmatter at "---", even inside a value, and loses the rest of the text.');
  return { ...restoredField, altered: { message, offset: restoredField.span.start + delimiterIndex } };
}

/** Restores the backslashes that YAML reads as escapes. Returns undefined if the value is not double-quoted. */
function restoreEscapes(text: string, field: Field): Field | undefined {
  const source = text.slice(field.span.start, field.span.end);
  if (!source.startsWith('"')) return undefined;
  const { repaired, first } = escapeLiteralBackslashes(source);
  if (first === undefined) return field;
  const escape = source.slice(first, first + 2);
  const message = t('In double quotes YAML reads "{escape}" as an escape, so the backslash and the letter are lost.', {
    escape,
  });
  return { ...field, value: unquoteYamlString(repaired), altered: { message, offset: field.span.start + first } };
}

/**
 * Restores the text that YAML drops from an unquoted value as a tag, an anchor or a comment. Returns undefined if there
 * is none.
 */
function restorePlainScalar(text: string, field: Field): Field | undefined {
  const { start, end } = field.span;
  if (/['|>*]/.test(text.charAt(start))) return undefined;
  const nodeProperty = /:\s+([!&]\S*\s*)$/.exec(text.slice(field.keyOffset, start))?.[1];
  const marker =
    nodeProperty && !nodeProperty.startsWith('!!') && !isUsedAnchor(nodeProperty.trim(), text.slice(end))
      ? nodeProperty
      : '';
  const trailingComment = /^([ \t]*)#.*/.exec(text.slice(end, end + 4096));
  const droppedText =
    trailingComment && !isDeliberateComment(text.slice(start, end), trailingComment[0]) ? trailingComment : undefined;
  if (!marker && !droppedText) return undefined;

  const span = { start: start - marker.length, end: droppedText ? findLineEnd(text, end) : end };
  const altered = droppedText
    ? {
        message: t('YAML takes " #" for the start of a comment and drops the rest.'),
        offset: end + droppedText[1]!.length,
      }
    : {
        message: t('YAML takes "{marker}" for a tag or an anchor and drops it.', { marker: marker.trim() }),
        offset: span.start,
      };
  return { ...field, span, value: foldLines(text.slice(span.start, span.end)), altered };
}

function isUsedAnchor(marker: string, textAfter: string): boolean {
  const aliases = textAfter.match(/(?<=: +)\*\S+/g);
  return marker.startsWith('&') && (aliases?.includes(`*${marker.slice(1)}`) ?? false);
}

/**
 * Whether `trailingComment` is an intended comment, such as `# note` after a finished sentence. `#12`, or `#` in
 * mid-sentence, is part of the text.
 */
function isDeliberateComment(value: string, trailingComment: string): boolean {
  return (
    /#(?:\s|$)/y.test(trailingComment.trimStart()) && (/(?:^|[.!?…])$/.test(value) || /^\s\s/.test(trailingComment))
  );
}

function findLineEnd(text: string, offset: number): number {
  return offset + /.*/.exec(text.slice(offset))![0].trimEnd().length;
}
