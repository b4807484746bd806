import { Flags, type Interfaces } from '@oclif/core';
import { AGENT_NAMES } from '../agent/agents.js';
import { t } from '../core/messages.js';
import type { EvalOptions, SelectorChoice } from '../eval/settings.js';
import { evalFlags, parseEvalFlags } from './eval-flags.js';

const PROVIDERS = evalFlags.provider.options as NonNullable<SelectorChoice['provider']>[];

const listFlagOptions = { multiple: true, multipleNonGreedy: true, delimiter: ',', helpGroup: 'MODEL' } as const;

const selectorFlag = Flags.custom<SelectorChoice>({
  parse(input) {
    // A model's own name may hold a colon, as qwen3:8b does.
    const [kind, ...modelParts] = input.trim().split(':');
    const modelOption = modelParts.length > 0 ? { model: modelParts.join(':') } : {};
    const [agent, provider] = [AGENT_NAMES.find((name) => name === kind), PROVIDERS.find((name) => name === kind)];
    if (agent ?? provider) return Promise.resolve({ agent, provider, ...modelOption });
    return Promise.reject(
      new Error(
        t('Expected one of {kinds} but received: {kind}', {
          kinds: [...PROVIDERS, ...AGENT_NAMES].join(', '),
          kind: kind ?? '',
        }),
      ),
    );
  },
});

/** Eval's flags, for a command that can compare several agents or models. */
export const multiSelectorFlags = {
  ...evalFlags,
  agent: Flags.option({ ...listFlagOptions, options: AGENT_NAMES, summary: 'Ask this real agent (repeatable)' })(),
  model: Flags.string({
    ...listFlagOptions,
    summary: "The model's name (BXSHEF_EVAL_MODEL; repeatable)",
    helpValue: 'NAME',
  }),
  selector: selectorFlag({
    ...listFlagOptions,
    summary: 'A provider or an agent, with its model, to compare with others (repeatable)',
    helpValue: 'KIND[:MODEL]',
    exclusive: ['agent', 'model', 'provider'],
  }),
};

type MultiSelectorFlags = Partial<Interfaces.InferredFlags<typeof multiSelectorFlags>> & { dir?: string };

/**
 * Returns eval's options with one selector for each `--selector`, or else for each combination of `--agent` and
 * `--model`.
 */
export function parseMultiSelectorFlags({
  agent: agents,
  model: models,
  selector,
  ...flags
}: MultiSelectorFlags): EvalOptions {
  const choices =
    selector ?? (agents ?? [undefined]).flatMap((agent) => (models ?? [undefined]).map((model) => ({ agent, model })));
  const selectors = [...new Map(choices.map((choice) => [JSON.stringify(choice), choice])).values()];
  return { ...parseEvalFlags(flags), selectors };
}
