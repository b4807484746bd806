import type { EvalSettings, SelectorSettings } from './settings.js';
import type { Candidate, Selector } from './types.js';

/**
 * Opens a selector that is closed on disposal, or immediately on abort, because a second Ctrl-C exits without waiting
 * for disposal.
 */
export async function openSelector(
  { selector: settings, concurrency }: Pick<EvalSettings, 'selector' | 'concurrency'>,
  candidates: readonly Candidate[],
  signal: AbortSignal | undefined,
): Promise<Selector & Disposable> {
  const selector = await createSelector(settings, candidates, concurrency, signal);
  const closeEarly = (): void => {
    try {
      selector.close?.();
    } catch {
      // A terminating probe may still hold its directory. Disposal closes again and reports the error.
    }
  };
  signal?.addEventListener('abort', closeEarly);
  return Object.assign(selector, {
    [Symbol.dispose](): void {
      signal?.removeEventListener('abort', closeEarly);
      selector.close?.();
    },
  });
}

async function createSelector(
  settings: SelectorSettings,
  candidates: readonly Candidate[],
  concurrency: number,
  signal: AbortSignal | undefined,
): Promise<Selector> {
  switch (settings.kind) {
    case 'offline':
      return (await import('./selectors/offline.js')).createOfflineSelector(candidates);
    case 'model':
      return (await import('./selectors/model.js')).createModelSelector(settings.model, candidates, concurrency);
    case 'agent':
      return (await import('./selectors/agent.js')).createAgentSelector(
        settings.agent,
        candidates,
        concurrency,
        signal,
      );
  }
}
