import { quoteYamlString } from '../skills/frontmatter/scalars.js';
import type { Skill } from '../skills/types.js';
import type { Fix } from './rule.js';

/**
 * Returns a fix that quotes the value of field `key`, so that every parser reads the text that the author typed.
 * Returns undefined if no fix is safe.
 */
export function createQuotingFix({ file, frontmatter }: Skill, key: string): Fix | undefined {
  const field = frontmatter.fields.get(key);
  if (!file || file.encoding === 'unknown' || !frontmatter.recovered || typeof field?.value !== 'string') {
    return undefined;
  }
  // The span of a block scalar includes its last line ending.
  const { start, end } = field.span;
  const span = { start, end: start + file.text.slice(start, end).trimEnd().length };
  // Replacing a block scalar would delete a comment on its first line.
  if (
    /^[|>]\S*[ \t]+#/.test(file.text.slice(start, end)) &&
    !frontmatter.problems.some((problem) => problem.field === key)
  ) {
    return undefined;
  }
  return { kind: 'replace', span, text: quoteYamlString(field.value) };
}
