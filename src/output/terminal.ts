import { styleText } from 'node:util';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';
export type Paint = (style: Style, text: string) => string;

export const applyNoStyle: Paint = (_style, text) => text;
export const applyAnsiStyle: Paint = (style, text) => styleText(style, text, { validateStream: false });

/**
 * Replaces control and text-direction characters with `\uXXXX` escapes, so that untrusted `text` cannot control a
 * terminal.
 */
export function escapeControlCharacters(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, toUnicodeEscape);
}

/**
 * Escapes the commands that a CI runner would find in `text`: GitHub's `::error::` at the start of a line, and
 * `##[error]`, `##vso[…]` and `##teamcity[…]` anywhere. JSON keeps its value, because `\uXXXX` is a JSON escape.
 */
export function escapeCiCommands(text: string): string {
  return text.replace(/:(?<=^[^\S\n]*:)(?=:[^\n]*::)|#(?=#(?:vso|teamcity)?\[)/gm, toUnicodeEscape);
}

function toUnicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/**
 * Collapses untrusted `text` to one line, escapes its control characters, and truncates it to `maxWidth` characters.
 */
export function toPrintableLine(text: string, maxWidth: number = Infinity): string {
  const line = escapeControlCharacters(text.replace(/\s+/g, ' ').trim());
  if (line.length <= maxWidth) return line;
  const characters = [...line];
  return characters.length <= maxWidth ? line : `${characters.slice(0, maxWidth - 1).join('')}…`;
}

/** Truncates `text` to `maxLength` UTF-16 code units, ellipsis included, without splitting a surrogate pair. */
export function truncateText(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/\p{Cs}$/u, '')}…`;
}
