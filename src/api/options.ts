import * as z from 'zod/mini';
import { evalSection, lintSection } from '../core/config/schema.js';
import { formatSchemaProblems } from '../core/config/read.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';

const text = z.optional(z.string());
const texts = z.optional(z.array(z.string()));
const signal = z.optional(z.instanceof(AbortSignal));
const { provider, model, url, repeat, min, minSkill, cacheDir } = evalSection.shape;
const { preset, ignore, baseline } = lintSection.shape;

const SCHEMAS = {
  lint: z.strictObject({ dir: text, code: texts, preset, ignore, baseline }),
  evaluate: z.strictObject({ dir: text, only: text, provider, model, url, repeat, min, minSkill, cacheDir, signal }),
  verify: z.strictObject({ folder: z.string(), module: text, code: texts, portal: text, signal }),
};

/**
 * Throws if `options` are invalid for the function `name`. JavaScript callers are not type-checked, and `min: -1` must
 * not pass a gate.
 */
export function validateOptions(name: keyof typeof SCHEMAS, options: object): void {
  const problems = formatSchemaProblems(SCHEMAS[name], options);
  if (problems === '') return;
  throw new CannotCheckError(
    t('The options of {name} are not valid:', { name }) + problems,
    t('Correct them; see docs/api.md.'),
  );
}
