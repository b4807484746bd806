import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import type { Project } from '../../core/project.js';
import { combineSignals } from '../../core/signals.js';
import { MAX_CONSECUTIVE_REJECTIONS, ModelError } from '../../models/errors.js';
import { openModel } from '../../models/model.js';
import { requireModel, type ModelChoice } from '../../models/settings.js';
import type { Provider, Usage } from '../../models/types.js';
import { loadOfferedSet } from '../../skills/layout.js';
import { appendPhrases, readForAppending, getSelectionFilePath } from '../phrases/append.js';
import { collectKnownPhraseKeys } from '../phrases/entries.js';
import { loadCandidates } from '../suite.js';
import { draftPhrases, resolveSkillToDraft, type DraftedPhrases } from './draft.js';

export interface SuggestOptions extends ModelChoice {
  dir?: string;
  /** If undefined, drafts phrases for every offered skill. */
  skill: string | undefined;
  count: number;
  write: boolean;
}

export interface SkillDraft extends DraftedPhrases {
  skill: string;
  file: string;
}

/** `phrases` and `dropped` are those of all the skills. `skill` and `file` are set when one was named. */
export interface Suggestion extends DraftedPhrases, Partial<Pick<SkillDraft, 'skill' | 'file'>> {
  provider: Provider;
  model: string;
  written: boolean;
  skills: SkillDraft[];
  /** The skills whose drafting failed. The drafts of the other skills are kept. */
  failed: { skill: string; reason: string }[];
  usage: Usage;
}

export async function suggestPhrases(
  project: Project,
  options: SuggestOptions,
  signal?: AbortSignal,
): Promise<Suggestion> {
  const set = loadOfferedSet(project, options.dir);
  const skills =
    options.skill === undefined
      ? loadCandidates(project, {}, set).flatMap(({ competitor, skill }) => (competitor ? [] : [skill]))
      : [resolveSkillToDraft(set, options.skill)];
  const model = openModel(requireModel(project, options, t('Drafting phrases')), project.config.eval?.concurrency);
  // Validate the files first, so that an unwritable file costs no model call.
  if (options.write) for (const skill of skills) readForAppending(getSelectionFilePath(skill));

  const knownKeys = collectKnownPhraseKeys(set);
  const abortController = new AbortController();
  const draftSignal = combineSignals(signal, abortController.signal);
  const failures = new Map<string, CannotCheckError>();
  let consecutiveRejections = 0;
  const attempts = skills.map(async (skill) => {
    try {
      const draft = await draftPhrases(model, { set, skill, count: options.count, known: knownKeys }, draftSignal);
      consecutiveRejections = 0;
      return [{ skill: skill.name, file: getSelectionFilePath(skill), ...draft }];
    } catch (error) {
      if (signal?.aborted || !(error instanceof CannotCheckError)) throw error;
      const kind = error instanceof ModelError ? error.kind : undefined;
      if (kind === 'request') consecutiveRejections++;
      if (kind === 'setup' || consecutiveRejections >= MAX_CONSECUTIVE_REJECTIONS) abortController.abort(error);
      failures.set(skill.name, error);
      return [];
    }
  });
  const drafts = (await Promise.all(attempts)).flat();
  if (drafts.length === 0) throw [...failures.values()][0]!;
  if (options.write) await appendPhrases(drafts.map(({ file, phrases }) => ({ file, entries: phrases })));

  const displayedDrafts = drafts.map((draft) => ({ ...draft, file: formatRelativePath(project.cwd, draft.file) }));
  return {
    provider: model.provider,
    model: model.name,
    ...(options.skill !== undefined && displayedDrafts[0]),
    written: options.write,
    phrases: drafts.flatMap(({ phrases }) => phrases),
    dropped: drafts.flatMap(({ dropped }) => dropped),
    skills: displayedDrafts,
    failed: [...failures].map(([skill, { message }]) => ({ skill, reason: message })),
    usage: { ...model.usage },
  };
}
