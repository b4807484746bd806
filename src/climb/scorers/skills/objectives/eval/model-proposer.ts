import { realpathSync } from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../../../../../core/atomic-write.js';
import { CannotCheckError } from '../../../../../core/errors.js';
import { runInEnglish, t } from '../../../../../core/messages.js';
import { readTextFile } from '../../../../../core/text-file.js';
import { getSelectorModel } from '../../../../../eval/settings.js';
import type { Candidate } from '../../../../../eval/types.js';
import { ModelError } from '../../../../../models/errors.js';
import { openModel } from '../../../../../models/model.js';
import { getModelSetupAdvice, resolveModel } from '../../../../../models/settings.js';
import type { ModelSettings } from '../../../../../models/types.js';
import { toPrintableLine } from '../../../../../output/terminal.js';
import { listHiddenPaths } from '../../../../git/hidden.js';
import { resolveTree } from '../../../../git/repository.js';
import { loadCurrentCandidates } from './evaluate-phrases.js';
import { findMisses, type Miss } from './misses.js';
import { splitAtDescription, replaceDescription } from '../../description.js';
import { readBlob } from '../../edit.js';
import { requireTrustedEndpoint } from '../../endpoint-trust.js';
import { resolveLockedEvalSettings } from '../../locked-eval.js';
import { requireCachedScore } from '../../score-cache.js';
import type { SkillsClimbContext } from '../../config.js';
import { listSteps } from '../../../../state/summary.js';
import type { StepEntry } from '../../../../state/types.js';
import { buildProposerBrief, extractLastLine } from '../../../proposer-brief.js';
import { parseProposal } from './model-response.js';
import { chooseFocus, buildProposalPrompt, SYSTEM_PROMPT } from './model-prompt.js';
import type { Proposal, Proposer, ProposerTurn } from '../../../proposer.js';

const MAX_REWRITES = 2;
const MAX_RECALLED_DESCRIPTIONS = 5;
const MAX_IDEA_LENGTH = 120;
const describeNoFixableMiss = (): string => t('no miss involves a skill that may change');
/** At temperature 0, a model would answer a repeated prompt with the idea that was just reverted. */
const TEMPERATURE = 0.7;

function rejectProposal(idea: string, describeFlaw: () => string): Proposal {
  return { idea, flaw: describeFlaw(), englishFlaw: runInEnglish(describeFlaw) };
}

/** Returns the check's model or, if the check has none, eval's default model. */
function resolveProposerModel({ project, eval: lockedEval }: SkillsClimbContext): ModelSettings {
  const checkModel = getSelectorModel(resolveLockedEvalSettings(project, lockedEval).selector);
  if (checkModel) return checkModel;
  const settings = resolveModel(project, { ...lockedEval.options, provider: undefined });
  if (settings) requireTrustedEndpoint(project, lockedEval, settings);
  if (settings) return settings;
  throw new CannotCheckError(
    t('There is no model to propose edits.'),
    t("{howTo} Or give --proposer 'CMD'.", { howTo: getModelSetupAdvice() }),
  );
}

/** Creates a proposer that rewrites descriptions with a model. The model has no tools, so it sees only the prompt. */
export function createModelProposer(setup: SkillsClimbContext, modelName: string | undefined): Proposer {
  const { repository } = setup;
  const defaultSettings = resolveProposerModel(setup);
  const settings = { ...defaultSettings, model: modelName ?? defaultSettings.model };

  /**
   * Returns a `ModelError` for a truncated, empty or refused response, which counts as a failed proposal. Any other
   * error is an outage, and is thrown.
   */
  function completePrompt(prompt: string): Promise<string | ModelError> {
    return setup.calls.spend('proposer', 1, async (maxRetries, reportCallCount) => {
      const model = openModel({ ...settings, retries: Math.min(settings.retries, maxRetries) }, 1);
      try {
        return await model.complete({ system: SYSTEM_PROMPT, prompt, temperature: TEMPERATURE }, setup.signal);
      } catch (error) {
        if (error instanceof ModelError && error.kind === 'answer') return error;
        throw error;
      } finally {
        reportCallCount(model.usage.requests);
      }
    });
  }

  async function proposeRewrite({ view }: ProposerTurn): Promise<Proposal> {
    const steps = listSteps(view.climb.log);
    const failedSteps = steps.slice(steps.findLastIndex(({ gained }) => gained) + 1);
    const misses = await readCurrentMisses();
    const { candidates, names } = await listVisibleSkills();
    const focus = chooseFocus(misses, names, failedSteps.length);
    if (!focus) return rejectProposal('No idea', describeNoFixableMiss);
    const currentDescription = candidates.find(({ name }) => name === focus.skill)?.description;
    const revertedDescriptions = (await readSavedDescriptions(failedSteps, focus.skill)).filter(
      (description) => description !== currentDescription,
    );
    const response = await completePrompt(
      buildProposalPrompt(focus, { view, candidates, misses, revertedDescriptions }),
    );
    const fallbackIdea = `Rewrite ${focus.skill}`;
    if (response instanceof ModelError) return { idea: fallbackIdea, flaw: response.message };
    const { idea, descriptions } = parseProposal(
      response,
      candidates.map(({ name }) => name),
      focus.skill,
    );
    if (descriptions.size === 0) return rejectProposal(fallbackIdea, () => t('the answer holds no description'));
    const isNew = (skill: string): boolean =>
      descriptions.has(skill) && descriptions.get(skill) !== candidates.find(({ name }) => name === skill)?.description;
    // If the response rewrites more skills than requested, the focused pair takes priority.
    const skills = [...new Set([focus.skill, focus.partner ?? focus.skill, ...names])]
      .filter(isNew)
      .slice(0, MAX_REWRITES);
    if (skills.length === 0)
      return rejectProposal(fallbackIdea, () => t('the answer has no new description for a skill that may change'));
    for (const skill of skills) writeDescription(skill, descriptions.get(skill)!);
    return {
      idea: `Rewrite ${skills.join(' and ')}: ${toPrintableLine(idea ?? descriptions.get(skills[0]!)!, MAX_IDEA_LENGTH)}`,
    };
  }

  /** Returns the skills that the model may read, and the names of those that it may rewrite. */
  async function listVisibleSkills(): Promise<{ candidates: Candidate[]; names: string[] }> {
    const hidden = await listHiddenPaths(repository);
    const candidates = loadCurrentCandidates(setup).filter(({ skill }) => !hidden.has(realpathSync(skill.path)));
    const names = setup.editable
      .map(({ name }) => name)
      .filter((name) => candidates.some((candidate) => candidate.name === name));
    return { candidates, names };
  }

  async function readCurrentMisses(): Promise<Miss[]> {
    const { picks } = requireCachedScore(setup.stateDirectory, await resolveTree(repository, 'HEAD'));
    return findMisses(setup.phrases, picks);
  }

  const getSkillFile = (skill: string): string => setup.editable.find(({ name }) => name === skill)!.file;

  async function readSavedDescriptions(steps: StepEntry[], skill: string): Promise<string[]> {
    const commits = steps.flatMap(({ saved }) => saved[0] ?? []).slice(-MAX_RECALLED_DESCRIPTIONS);
    const files = await Promise.all(commits.map((commit) => readBlob(repository, `${commit}:${getSkillFile(skill)}`)));
    return [...new Set(files.flatMap(({ text }) => splitAtDescription(text)?.description ?? []))];
  }

  function writeDescription(skill: string, description: string): void {
    const file = readTextFile(path.join(repository.root, getSkillFile(skill)));
    writeFileAtomic(file.path, (file.bom ? '\ufeff' : '') + replaceDescription(file.text, description));
  }

  return {
    label: t('{model}, shown the training phrases only', { model: settings.model }),
    callsPerTurn: 1,
    propose: proposeRewrite,
    async review(turn) {
      if (!chooseFocus(await readCurrentMisses(), (await listVisibleSkills()).names, 0))
        return runInEnglish(describeNoFixableMiss);
      const response = await completePrompt(buildProposerBrief(turn, 'review'));
      return typeof response === 'string' ? (extractLastLine(response) ?? '') : '';
    },
  };
}
