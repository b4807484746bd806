import { setImmediate } from 'node:timers/promises';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import type { Project } from '../../core/project.js';
import { toPhraseKey } from '../../skills/phrases.js';
import { loadOfferedSet } from '../../skills/layout.js';
import { NONE } from '../../skills/types.js';
import { DraftEditor } from './draft-editor.js';
import { DraftStore } from './drafts.js';
import { EntryEditor } from './entry-editor.js';

export interface ConfirmationPrompt {
  input: string;
  expected: string[];
  source: string | undefined;
  /** The valid labels. */
  answers: string[];
}

/** `label` replaces the harvested one, and confirms the phrase too. */
export type PhraseDecision = 'confirm' | 'delete' | 'skip' | { label: string };

export interface Confirmation {
  confirmed: number;
  deleted: number;
  /** The number of phrases in the whole set that remain unconfirmed. */
  left: number;
}

interface PendingPhrase extends Omit<ConfirmationPrompt, 'answers'> {
  confirmPhrase: (label: string | undefined) => void;
  deletePhrase: () => void;
}

/**
 * Calls `requestDecision` for each unconfirmed entry of the phrase files, then for each harvested draft, until it
 * returns undefined. Saves whenever `requestDecision` blocks and at the end, so a batch is written once.
 */
export async function confirmPhrases(
  project: Project,
  { dir: directory, only = '' }: { dir?: string; only?: string },
  requestDecision: (question: ConfirmationPrompt) => Promise<PhraseDecision | undefined>,
  onNotice?: (text: string) => void,
): Promise<Confirmation> {
  const set = loadOfferedSet(project, directory);
  const answers = [...set.skills.map(({ name }) => name), NONE];
  const entryEditors = set.skills
    .flatMap(({ phraseFiles }) => phraseFiles)
    .filter(({ unconfirmed }) => unconfirmed.length > 0)
    .map((file) => new EntryEditor(file, formatRelativePath(project.cwd, file.path)));
  const store = new DraftStore(project);
  const draftEditor = new DraftEditor(store, set);
  if (draftEditor.otherDraftCount > 0) {
    onNotice?.(
      t('Drafts for skills outside this set: {count}. Name their set with --dir, or edit "skillDirectory" in {file}.', {
        count: draftEditor.otherDraftCount,
        file: formatRelativePath(project.cwd, store.file),
      }),
    );
  }
  const saveDecisions = async (): Promise<void> => {
    for (const editor of [...entryEditors, draftEditor]) await editor.save();
  };

  const pendingPhrases = [...entryEditors.flatMap(listPendingEntries), ...listPendingDrafts(draftEditor)];
  const result = { confirmed: 0, deleted: 0, left: pendingPhrases.length };
  for (const { confirmPhrase, deletePhrase, ...phrase } of filterPhrases(pendingPhrases, only)) {
    const pendingDecision = requestDecision({ ...phrase, answers });
    if (await isPending(pendingDecision)) await saveDecisions();
    const decision = await pendingDecision;
    if (decision === undefined) break;
    if (decision === 'skip') continue;
    if (decision === 'delete') deletePhrase();
    else confirmPhrase(decision === 'confirm' ? undefined : decision.label);
    result[decision === 'delete' ? 'deleted' : 'confirmed']++;
    result.left--;
  }
  await saveDecisions();
  return result;
}

function listPendingEntries(editor: EntryEditor): PendingPhrase[] {
  return editor.phrases.unconfirmed.map(({ input, expected, source, index }) => ({
    input,
    expected,
    source,
    confirmPhrase: (label) =>
      editor.update(index, { ...(label !== undefined && { expected: label }), confirmed: true }),
    deletePhrase: () => editor.delete(index),
  }));
}

function listPendingDrafts(editor: DraftEditor): PendingPhrase[] {
  return editor.drafts.map((draft) => ({
    input: draft.input,
    expected: [draft.expected],
    source: draft.source,
    confirmPhrase: (label) => editor.confirmDraft(draft, label),
    deletePhrase: () => editor.deleteDraft(draft),
  }));
}

function filterPhrases(phrases: PendingPhrase[], only: string): PendingPhrase[] {
  const matches = phrases.filter(({ input, source = '', expected }) =>
    [input, source, ...expected].some((text) => toPhraseKey(text).includes(toPhraseKey(only))),
  );
  if (!only || matches.length > 0) return matches;
  throw new CannotCheckError(
    t('No unconfirmed phrase has "{only}" in its input, source or label.', { only }),
    t('Change --only.'),
  );
}

/** Whether `promise` is still unsettled after one iteration of the event loop. */
function isPending(promise: Promise<unknown>): Promise<boolean> {
  return Promise.race([promise.then(() => false), setImmediate(true)]);
}
