import { writeFileAtomic } from '../../core/atomic-write.js';
import { CannotCheckError } from '../../core/errors.js';
import { acquireFileLock } from '../../core/file-lock.js';
import { parseJsonTree, findJsonProperty, type JsonNode } from '../../core/json.js';
import { t } from '../../core/messages.js';
import { readTextFile } from '../../core/text-file.js';
import type { PhraseFile } from '../../skills/types.js';

/** Collects edits to a phrase file's entries, and saves them in one pass that leaves all other text unchanged. */
export class EntryEditor {
  private readonly originalText: string;
  private readonly entries: JsonNode[];
  /** By entry index, the new text of the entry, or null if it is deleted. */
  private readonly edits = new Map<number, string | null>();
  private savedText: string;
  private savedEditCount = 0;

  constructor(
    readonly phrases: PhraseFile,
    private readonly name: string,
  ) {
    const { text, encoding } = phrases.file!;
    if (encoding !== 'utf-8')
      throw new CannotCheckError(t('{name} is not in UTF-8.', { name }), t('Save it as UTF-8.'));
    this.originalText = this.savedText = text;
    const parsed = parseJsonTree(text);
    this.entries = parsed.error ? [] : (parsed.root.children ?? []);
  }

  /** Sets fields that the entry already has. `index` is its index before any deletion. */
  update(index: number, fields: Record<string, unknown>): void {
    const entry = this.entries[index]!;
    const replacements = Object.entries(fields)
      .map(([key, value]) => ({ node: findJsonProperty(entry, key)!, value }))
      .sort((a, b) => a.node.offset - b.node.offset);
    let text = '';
    let offset = entry.offset;
    for (const { node, value } of replacements) {
      text += this.originalText.slice(offset, node.offset) + JSON.stringify(value);
      offset = getEndOffset(node);
    }
    this.edits.set(index, text + this.originalText.slice(offset, getEndOffset(entry)));
  }

  delete(index: number): void {
    this.edits.set(index, null);
  }

  async save(): Promise<void> {
    if (this.edits.size === this.savedEditCount) return;
    const editedText = this.renderText();
    using _lock = await acquireFileLock(this.phrases.path);
    const { text, bom } = readTextFile(this.phrases.path);
    // The user may have edited the file during the interactive session.
    if (text !== this.savedText)
      throw new CannotCheckError(t('{name} has changed meanwhile.', { name: this.name }), t('Run the command again.'));
    writeFileAtomic(this.phrases.path, (bom ? '\ufeff' : '') + editedText);
    this.savedText = editedText;
    this.savedEditCount = this.edits.size;
  }

  /** jsonc-parser's `modify` parses the file for each edit, and breaks a one-line list whose last entry it deletes. */
  private renderText(): string {
    const { originalText, entries, edits } = this;
    const parts = entries.flatMap((entry, index) => {
      const edit = edits.get(index);
      const separator = originalText.slice(getEndOffset(entry), entries[index + 1]?.offset);
      return edit === null ? [] : [edit ?? originalText.slice(entry.offset, getEndOffset(entry)), separator];
    });
    const [head, tail] = [originalText.slice(0, entries[0]!.offset), originalText.slice(getEndOffset(entries.at(-1)!))];
    return head + parts.slice(0, -1).join('') + tail;
  }
}

function getEndOffset({ offset, length }: JsonNode): number {
  return offset + length;
}
