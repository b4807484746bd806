import { readFrontmatter } from '../../../skills/frontmatter/read.js';
import { quoteYamlString } from '../../../skills/frontmatter/scalars.js';
import { getFrontmatterText } from '../../../skills/skill.js';

/** The text of a SKILL.md, split around the source of its description. */
export interface DescriptionParts {
  head: string;
  description: string;
  tail: string;
}

export function splitAtDescription(text: string): DescriptionParts | undefined {
  const frontmatter = readFrontmatter(text);
  const span = frontmatter.fields.get('description')?.span;
  const description = getFrontmatterText(frontmatter, 'description');
  if (!span || description === undefined) return undefined;
  // The span of a block scalar includes its final newline, which must stay in `tail`.
  const end = span.start + text.slice(span.start, span.end).trimEnd().length;
  return { head: text.slice(0, span.start), description, tail: text.slice(end) };
}

/**
 * Returns `text` with its description replaced by `description`, on one line. The value is quoted only if it was
 * before, or if YAML requires it.
 */
export function replaceDescription(text: string, description: string): string {
  const parts = splitAtDescription(text);
  if (!parts) return text;
  const line = description.replace(/\s+/g, ' ').trim();
  if (line === parts.description) return text;
  const isPlain = /^\p{L}[^\p{C}#:]* [^\p{C}#:]*$/u.test(line) && !line.includes('---');
  const wasQuoted = /["']/.test(text.charAt(parts.head.length));
  return parts.head + (isPlain && !wasQuoted ? line : quoteYamlString(line)) + parts.tail;
}
