import { t } from '../../core/messages.js';
import { MAX_FRONTMATTER_CHARACTERS } from '../../core/limits.js';
import type { Frontmatter, Problem, Span } from '../types.js';
import { parseFields } from './parse.js';
import { recoverFields } from './recover.js';
import { readSimpleFields } from './simple.js';

const OPENING_DELIMITER = /^(\s*)---[ \t]*(?:\r\n?|\n|$)/;
const LATE_OPENING_DELIMITER = /^---[ \t]*[\r\n]+(?:[\w-]+:.*[\r\n]+){0,20}(?:name|description):/m;
const CLOSING_DELIMITER = /^---[ \t]*(?:\r\n?|\n|$)/m;

/**
 * Parses the frontmatter of `text` as strict YAML. If that fails, reports the problems and recovers the values that the
 * author typed.
 */
export function readFrontmatter(text: string): Frontmatter {
  const opening = OPENING_DELIMITER.exec(text);
  if (!opening) return createUnusableFrontmatter({ message: explainMissingFrontmatter(text), offset: 0 });
  const start = opening[0].length;
  const remainingText = text.slice(start);
  const closing = CLOSING_DELIMITER.exec(remainingText);
  // Without a closing delimiter, the fields probably end at the first blank line or heading.
  const end = start + (closing ?? /[\r\n](?:\n?[ \t]*\r|[ \t]*\n(?<!\r\n)|#)|$/.exec(remainingText))!.index;
  if (end - start > MAX_FRONTMATTER_CHARACTERS) {
    const message = t('The frontmatter is over {maxFrontmatterCharacters} characters. Move the text to the body.', {
      maxFrontmatterCharacters: MAX_FRONTMATTER_CHARACTERS,
    });
    return createUnusableFrontmatter({ message, offset: start });
  }

  const { fields, problems } = readFields(text, { start, end });
  if (opening[1])
    problems.unshift({ message: t('Remove the blank space before "---": it must come first.'), offset: 0 });
  if (!closing)
    problems.unshift({ message: t('The frontmatter is never closed. End it with a line "---".'), offset: 0 });
  const recovered = problems.length === 0 || typeof fields.get('description')?.value === 'string';
  return {
    fields,
    problems: recovered && closing ? problems : problems.slice(0, 1),
    recovered,
    bodyOffset: end + (closing?.[0].length ?? 0),
  };
}

function explainMissingFrontmatter(text: string): string {
  const delimiterIndex = text.search(LATE_OPENING_DELIMITER);
  // Frontmatter inside a code fence is an example.
  if (delimiterIndex > 0 && !/^(?:```|~~~)/m.test(text.slice(0, delimiterIndex))) {
    return t('There is text above the frontmatter, so clients do not read it. Make "---" the first line.');
  }
  const found = text.trim() === '' ? t('The file is empty.') : t('The file has no frontmatter.');
  return t('{cause} Start it with "---", "name: …", "description: …" and "---".', { cause: found });
}

function readFields(text: string, span: Span): Pick<Frontmatter, 'fields' | 'problems'> {
  const simpleFields = readSimpleFields(text, span);
  if (simpleFields) return { fields: simpleFields, problems: [] };
  const { fields, problem } = parseFields(text, span);
  if (!problem) return { fields, problems: [] };
  const recovery = recoverFields(text, span);
  // Some errors, such as an alias bomb, appear only when the fields are parsed together.
  return { fields: recovery.fields, problems: recovery.problems.length > 0 ? recovery.problems : [problem] };
}

export function createUnusableFrontmatter(...problems: Problem[]): Frontmatter {
  return { fields: new Map(), problems, recovered: false, bodyOffset: 0 };
}
