import * as z from 'zod/mini';
import { t } from '../core/messages.js';
import { toRecordOrEmpty } from '../core/records.js';
import { RequestError } from './request-error.js';
import {
  CATEGORIES,
  parseTicketCategory,
  MAX_TITLE_LENGTH,
  parseTaskOutcome,
  OUTCOMES,
  type Ticket,
} from './ticket.js';

const MAX_BODY_LENGTH = 20_000;
const MAX_HELPED_ITEMS = 20;

export const SHORT_FIELDS = ['agent', 'version', 'main'] as const;

/** A skill's template often includes an optional field with an empty value. */
const isBlank = (value: unknown): boolean => value == null || (typeof value === 'string' && value.trim() === '');

function withPreprocessing<Schema extends z.ZodMiniType>(
  preprocess: (value: unknown) => unknown,
  schema: Schema,
): z.ZodMiniType<z.output<Schema>> {
  return z.pipe(z.transform(preprocess), schema);
}

/** Makes `schema` optional, and treats a blank value as absent. */
function createOptionalSchema<Output>(
  schema: z.ZodMiniType<Output>,
): z.ZodMiniOptional<z.ZodMiniType<Output | undefined>> {
  return z.optional(withPreprocessing((value) => (isBlank(value) ? undefined : value), z.optional(schema)));
}

/** Returns a schema for text of `min` to `max` code points. zod's own length check counts an emoji as two. */
function createTextSchema(min: number, max: number): z.ZodMiniType<string> {
  const countCodePoints = (text: unknown): number => [...String(text)].length;
  return z.string({ error: () => t('expected {min} to {max} characters, got no text', { min, max }) }).check(
    z.trim(),
    z.refine((text) => countCodePoints(text) >= min && countCodePoints(text) <= max, {
      error: ({ input }) =>
        t('expected {min} to {max} characters, got {length}', { min, max, length: countCodePoints(input) }),
    }),
  );
}

function createEnumSchema<const Word extends string>(words: readonly Word[]): z.ZodMiniType<Word> {
  return z.enum(words, { error: () => t('expected one of {words}', { words: words.join(', ') }) });
}

const SKILL_ERROR = { error: (): string => t('expected 1 to 100 of A-Za-z0-9._:-') };
const HELPED_ERROR = { error: (): string => t('expected up to {count} strings', { count: MAX_HELPED_ITEMS }) };
const shortTextSchema = createOptionalSchema(
  withPreprocessing(
    (value) => (typeof value === 'number' ? String(value) : value),
    z.string({ error: () => t('expected a short string') }).check(z.trim()),
  ),
);

const contextSchema = z.object({
  skill: z.string(SKILL_ERROR).check(z.trim(), z.regex(/^[A-Za-z0-9._:-]{1,100}$/, SKILL_ERROR)),
  outcome: createOptionalSchema(
    withPreprocessing((value) => parseTaskOutcome(value) ?? value, createEnumSchema(OUTCOMES)),
  ),
  helped: createOptionalSchema(
    withPreprocessing(
      (value) => [value].flat().filter((item) => !isBlank(item)),
      z.array(z.string(HELPED_ERROR).check(z.trim())).check(z.maxLength(MAX_HELPED_ITEMS, HELPED_ERROR)),
    ),
  ),
  agent: shortTextSchema,
  version: shortTextSchema,
  main: shortTextSchema,
});

const ticketSchema = z.object(
  {
    category: withPreprocessing(parseTicketCategory, createEnumSchema(CATEGORIES)),
    title: createTextSchema(3, MAX_TITLE_LENGTH),
    body: createTextSchema(10, MAX_BODY_LENGTH),
    context: withPreprocessing(toRecordOrEmpty, contextSchema),
  },
  { error: () => t('Expected an object with category, title, body and context.skill.') },
);

/**
 * Returns the protocol's fields of `input`, without any others. Throws a `RequestError` that names every invalid field.
 */
export function validateTicket(input: unknown): Ticket {
  const { data, error } = ticketSchema.safeParse(input);
  if (data) return data;
  const problems = error.issues.map(({ path, message }) =>
    [path.slice(0, 2).join('.'), message].filter(Boolean).join(': '),
  );
  throw new RequestError('VALIDATION_ERROR', [...new Set(problems)].join('; '));
}
