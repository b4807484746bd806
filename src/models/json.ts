import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { t } from '../core/messages.js';
import { tryParseJson } from '../core/records.js';
import { ModelError } from './errors.js';
import type { CompletionRequest, Model } from './types.js';

/**
 * Requests a completion and parses it with `schema`. The prompt must describe the shape, since few compatible servers
 * enforce one. Retries an invalid answer once, with the validation errors.
 */
export async function completeJson<T>(
  model: Model,
  request: CompletionRequest,
  schema: z.core.$ZodType<T>,
  signal?: AbortSignal,
): Promise<T> {
  let { prompt } = request;
  let problem: string | undefined;
  for (let attempt = 0; attempt < 2; attempt++) {
    const value = extractJson(await model.complete({ ...request, prompt }, signal));
    const parsed = z.safeParse(schema, value, { error: english().localeError });
    if (parsed.success) return parsed.data;
    const issues = parsed.error.issues.slice(0, 3).map(({ path, message }) => `${path.join('.')} ${message}`.trim());
    problem = value === undefined ? undefined : issues.join('; ');
    prompt = `${request.prompt}\n\nAn earlier answer could not be used: ${problem ?? 'it is not JSON'}. Answer with the JSON alone.`;
  }
  throw new ModelError(
    'answer',
    t("The model's answer is not the JSON that was asked for: {problem}.", { problem: problem ?? t('it is not JSON') }),
  );
}

/**
 * Parses the JSON value in `text`, which a model may wrap in a code fence or a sentence. Returns undefined if there is
 * none.
 */
export function extractJson(text: string): unknown {
  const sliceBetween = (open: string, close: string): string =>
    text.slice(text.indexOf(open), text.lastIndexOf(close) + 1);
  const fenced = /```(?:json)?\s*\n([^]*?)\n\s*```/i.exec(text)?.[1] ?? '';
  const unfencedCandidates = [sliceBetween('{', '}'), sliceBetween('[', ']')].sort((a, b) => b.length - a.length);
  return [text, fenced, ...unfencedCandidates].map(tryParseJson).find((value) => value !== undefined);
}
