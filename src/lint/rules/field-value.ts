import { t } from '../../core/messages.js';
import { getFieldLocation, type Preset, type Rule } from '../rule.js';

const MAX_COMPATIBILITY_LENGTH = 500;
const KINDS: unknown[] = [undefined, 'operational', 'reference'];
const BOOLEAN_VALUES: unknown[] = [true, false, 'true', 'false'];

export const fieldValue: Rule = {
  id: 'field-value',
  severity: 'warning',
  summary: () => t('Optional fields have the type and size that the specification gives.'),
  standard: [],
  spec: true,
  *check({ skills, preset }) {
    for (const skill of skills) {
      for (const [key, { value }] of skill.frontmatter.fields) {
        const isAbsent = value === undefined || (value === null && key !== 'compatibility');
        const message = isAbsent ? undefined : describeValueProblem(key, value ?? '', preset);
        if (message) yield { ...getFieldLocation(skill, key), message };
      }
    }
  },
};

function describeValueProblem(key: string, value: NonNullable<unknown>, preset: Preset): string | undefined {
  if (key === 'compatibility' && typeof value === 'string' && value.trim() === '') {
    return t('"compatibility" is empty. State the requirements, or remove the key.');
  }
  // Claude Code also accepts a list.
  if (key === 'allowed-tools' && [value].flat().some((tool) => typeof tool !== 'string')) {
    return t('Write "allowed-tools" as tool names separated by spaces.');
  }
  if (key === 'compatibility' && (typeof value !== 'string' || [...value].length > MAX_COMPATIBILITY_LENGTH)) {
    return t('Write "compatibility" as text of up to {maxCompatibilityLength} characters.', {
      maxCompatibilityLength: MAX_COMPATIBILITY_LENGTH,
    });
  }
  if ((key === 'disable-model-invocation' || key === 'user-invocable') && !BOOLEAN_VALUES.includes(value)) {
    return t('Write "{key}" as true or false.', { key });
  }
  if (key === 'argument-hint' && typeof value === 'object') {
    return t(
      'YAML reads "argument-hint" as a list or a mapping, and some clients then drop the skill. Put it in quotes.',
    );
  }
  if (key !== 'metadata') return undefined;
  if (typeof value !== 'object' || Array.isArray(value)) return t('Write "metadata" as indented lines of "key: text".');
  const [nonStringKey] = Object.entries(value).find(([, item]) => typeof item !== 'string') ?? [];
  if (nonStringKey !== undefined)
    return t('Values in "metadata" must be text. Put the value of "{key}" in quotes.', { key: nonStringKey });
  if (preset === 'standard' && !KINDS.includes((value as { kind?: unknown }).kind)) {
    return t('Set "metadata.kind" to "operational" or "reference".');
  }
  return undefined;
}
