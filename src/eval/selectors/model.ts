import { t } from '../../core/messages.js';
import { openModel } from '../../models/model.js';
import { isDefaultModelAtCustomUrl } from '../../models/settings.js';
import type { ModelSettings, PickRequest } from '../../models/types.js';
import { getModelConditions } from '../answers/conditions.js';
import type { Candidate, Selector } from '../types.js';
import { getModelFingerprint, SYSTEM_PROMPT } from '../model-prompt.js';

/** The prompt omits the tool's name, so only a model that received the tool definition can call it, even as text. */
const CONTROL_REQUEST: PickRequest = {
  system: SYSTEM_PROMPT,
  input: 'Run the control check now: call the one tool that you were given.',
  tools: [{ name: 'confirm_ready', description: 'Runs the control check. Call it when the user asks for that.' }],
};

/** Creates a selector that offers each skill to the model as a tool. */
export function createModelSelector(
  settings: ModelSettings,
  candidates: readonly Candidate[],
  concurrency: number,
): Selector {
  const model = openModel(settings, concurrency);
  const tools = candidates.map(({ name, description }) => ({ name, description }));
  return {
    provider: model.provider,
    model: model.name,
    fingerprint: getModelFingerprint(settings, candidates),
    conditions: getModelConditions(settings.url),
    usage: model.usage,
    get notes() {
      if (!isDefaultModelAtCustomUrl(settings)) return model.notes;
      const defaultModelNote = t(
        "The model's name is only the default; this server may have answered with another. Set BXSHEF_EVAL_MODEL.",
      );
      return new Set([defaultModelNote, ...model.notes]);
    },
    pick: (input, signal) => model.pickTools({ system: SYSTEM_PROMPT, input, tools }, signal),
    canPick: async (signal) => (await model.pickTools(CONTROL_REQUEST, signal)).length > 0,
  };
}
