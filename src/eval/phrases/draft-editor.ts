import type { SkillSet } from '../../skills/types.js';
import { appendPhrases, getSelectionFilePath } from './append.js';
import type { HarvestedDraft, DraftStore } from './drafts.js';
import { collectKnownPhraseKeys, computeDuplicateKey, type PhraseEntry } from './entries.js';

/** Collects decisions on a set's drafts. Saving moves the confirmed ones to their skills' phrase files. */
export class DraftEditor {
  readonly drafts: HarvestedDraft[];
  /** The drafts of skills outside the set, which stay in the store. */
  readonly otherDraftCount: number;
  private readonly fileByDirectory: Map<string, string>;
  /** By draft key, the confirmed label, or null if the draft is deleted. */
  private readonly decisions = new Map<string, string | null>();

  constructor(
    private readonly store: DraftStore,
    set: SkillSet,
  ) {
    this.fileByDirectory = new Map(
      set.skills.map((skill) => [store.getSkillDirectory(skill), getSelectionFilePath(skill)]),
    );
    const allDrafts = store.readAll();
    const ownDrafts = allDrafts.filter(({ skillDirectory }) => this.fileByDirectory.has(skillDirectory));
    this.otherDraftCount = allDrafts.length - ownDrafts.length;
    const knownKeys = collectKnownPhraseKeys(set);
    // An interrupted save, or a manual copy, leaves a draft that a phrase file already has.
    const { duplicates = [], pending = [] } = Object.groupBy(ownDrafts, ({ input }) =>
      knownKeys.has(computeDuplicateKey(input)) ? 'duplicates' : 'pending',
    );
    this.drafts = pending;
    for (const draft of duplicates) this.deleteDraft(draft);
  }

  confirmDraft(draft: HarvestedDraft, label: string = draft.expected): void {
    this.decisions.set(getDraftKey(draft), label);
  }

  deleteDraft(draft: HarvestedDraft): void {
    this.decisions.set(getDraftKey(draft), null);
  }

  /** Applies the decisions to the drafts as stored now, so that a concurrent harvest or confirm loses nothing. */
  async save(): Promise<void> {
    if (this.decisions.size === 0) return;
    using _lock = await this.store.acquireLock();
    const drafts = this.store.readAll();
    const entriesByFile = new Map<string, PhraseEntry[]>();
    for (const draft of drafts) {
      const { input, notes, source, skillDirectory } = draft;
      const expected = this.decisions.get(getDraftKey(draft));
      if (!expected) continue;
      const file = this.fileByDirectory.get(skillDirectory)!;
      entriesByFile.getOrInsert(file, []).push({ input, expected, notes, source, confirmed: true });
    }
    await appendPhrases([...entriesByFile].map(([file, entries]) => ({ file, entries })));
    this.store.writeAll(drafts.filter((draft) => !this.decisions.has(getDraftKey(draft))));
    this.decisions.clear();
  }
}

/** Covers all the text that the user was shown, so a decision never applies to text that changed since. */
function getDraftKey({ skillDirectory, input, source }: HarvestedDraft): string {
  return JSON.stringify([skillDirectory, input, source]);
}
