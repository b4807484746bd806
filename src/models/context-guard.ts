import { randomUUID } from 'node:crypto';
import { t } from '../core/messages.js';
import { getContextLengthAdvice, IncompatibleEndpointError } from './errors.js';

/** No model has a smaller context. A lower count is a gateway's placeholder, or excludes a cached prefix. */
const MIN_CONTEXT_TOKENS = 256;
/** Tokenizers seldom reach this ratio, in any language. */
const MAX_CHARACTERS_PER_TOKEN = 5;
/**
 * A truncated prompt's token count is the context size or half of it, within `KEPT_TOKENS`, the tokens that are always
 * kept.
 */
const CONTEXT_SIZE_MULTIPLE = 1024;
const KEPT_TOKENS = 6;
const PADDING = 'This sentence is here only to be counted. '.repeat(8);

/**
 * Detects a server, such as Ollama, that silently truncates a prompt to its context size. The only evidence is the
 * prompt token count, and the tokenizer is unknown. So a request with a suspicious count is resent with more text: if
 * the count does not grow, the prompt was truncated.
 */
export class ContextGuard {
  private bytesKnownToFit = 0;
  private truncatedTokenCount: number | undefined;
  private lastProbe: Promise<unknown> = Promise.resolve();

  /**
   * Throws if the server truncated `text`, the whole request. `countTokensWithPrefix` resends it after a prefix and
   * returns the new count.
   */
  async check(
    text: string,
    promptTokens: number | undefined,
    countTokensWithPrefix: (prefix: string) => Promise<number | undefined>,
  ): Promise<void> {
    if (promptTokens === undefined || promptTokens < MIN_CONTEXT_TOKENS || !isSuspiciousTokenCount(promptTokens, text))
      return;
    // Serialize the probes, since the first one usually makes the others unnecessary.
    const probe = this.lastProbe.then(async () => {
      if (promptTokens === this.truncatedTokenCount || Buffer.byteLength(text) <= this.bytesKnownToFit) return;
      // A unique prefix prevents a prompt cache hit, which could be excluded from the count.
      const prefix = `${randomUUID()} ${PADDING}`;
      if (((await countTokensWithPrefix(prefix)) ?? Infinity) <= promptTokens) this.truncatedTokenCount = promptTokens;
      else this.bytesKnownToFit = Buffer.byteLength(PADDING + text);
    });
    this.lastProbe = probe.catch(() => {});
    await probe;
    if (promptTokens !== this.truncatedTokenCount) return;
    throw new IncompatibleEndpointError(
      t('The server cut the prompt to {count} tokens, so the model saw only a part.', { count: promptTokens }),
      {
        nextStep: getContextLengthAdvice(),
      },
    );
  }
}

function isSuspiciousTokenCount(tokens: number, text: string): boolean {
  const isRound = (tokens + KEPT_TOKENS) % CONTEXT_SIZE_MULTIPLE <= 2 * KEPT_TOKENS;
  return isRound || tokens < text.length / MAX_CHARACTERS_PER_TOKEN;
}
