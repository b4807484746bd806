import { formatRelativePath } from '../../core/paths.js';
import type { Project } from '../../core/project.js';
import { readForAppending, getSelectionFilePath } from '../../eval/phrases/append.js';
import { DraftStore, type HarvestedDraft } from '../../eval/phrases/drafts.js';
import type { PhraseEntry } from '../../eval/phrases/entries.js';
import { convertRequestsToPhrases, type SkippedRequestCounts } from '../../eval/harvest.js';
import { loadCandidates } from '../../eval/suite.js';
import { loadOfferedSet } from '../../skills/layout.js';
import { collectRequests, type HarvestSources } from './sources.js';

export interface HarvestOptions extends HarvestSources {
  dir?: string;
  /** The maximum number of new phrases for each expected skill. */
  count: number;
  write: boolean;
}

export interface HarvestResult {
  /** The number of requests read. Each became a phrase or is counted in `leftOut`. */
  requests: number;
  /** `file` receives the phrase when it is confirmed. */
  phrases: (PhraseEntry & { file: string })[];
  leftOut: SkippedRequestCounts;
  written: boolean;
  /** Where `write` stores the phrases until they are confirmed. Git ignores it. */
  draftsFile: string;
}

/** Drafts phrases from real requests to agents, without calling a model. */
export async function harvestPhrases(
  project: Project,
  options: HarvestOptions,
  onNotice: (text: string) => void,
): Promise<HarvestResult> {
  const set = loadOfferedSet(project, options.dir);
  // Throws if the set has no skill that a selector could pick.
  loadCandidates(project, {}, set);
  const requests = await collectRequests(project, options, onNotice);
  const store = new DraftStore(project);
  // With `write`, the lock covers the duplicate check too, so that concurrent harvests add a phrase once.
  using _lock = options.write ? await store.acquireLock() : undefined;
  const { harvested, leftOut } = await convertRequestsToPhrases(
    set,
    requests,
    options.count,
    store.readForSkills(set.skills),
  );
  const harvestedBySkill = Map.groupBy(harvested, ({ owner }) => owner);
  const ordered = set.skills.flatMap((skill) => harvestedBySkill.get(skill) ?? []);
  if (options.write && ordered.length > 0) {
    // Throws now if `eval confirm` could not append to a phrase file.
    for (const skill of harvestedBySkill.keys()) readForAppending(getSelectionFilePath(skill));
    const drafts = ordered.map(({ owner, entry: { input, expected, notes, source } }): HarvestedDraft => ({
      input,
      expected,
      notes,
      source,
      skillDirectory: store.getSkillDirectory(owner),
    }));
    store.writeAll([...store.readAll(), ...drafts]);
  }
  return {
    requests: requests.length,
    phrases: ordered.map(({ owner, entry }) => ({
      ...entry,
      file: formatRelativePath(project.cwd, getSelectionFilePath(owner)),
    })),
    leftOut,
    written: options.write,
    draftsFile: formatRelativePath(project.cwd, store.file),
  };
}
