import { findNearSpellings } from '../../core/spelling.js';

const SPELLINGS = {
  phrase: ['фраза', 'phrase', 'prompt'],
  skills: ['ожидаемый навык', 'ожидаемые навыки', 'expected skill', 'expected skills'],
  preparation: ['подготовка', 'preparation', 'setup'],
  start: ['старт', 'start'],
  module: ['модуль', 'module'],
  solution: ['решение', 'solution'],
  review: ['ревизия', 'review'],
  fixtures: ['фикстура', 'фикстуры', 'fixture', 'fixtures'],
  checklist: ['чек-лист', 'чеклист', 'чек лист', 'checklist', 'check-list'],
  tests: ['тесты', 'скрытые тесты', 'tests', 'hidden tests'],
  changes: ['изменения', 'changes'],
} as const;

export type FieldLabel = keyof typeof SPELLINGS;

/** A line with one of these labels is prose unless the target enables the label. */
const OPTIONAL_LABELS: readonly FieldLabel[] = ['tests', 'changes'];

const LABELS = new Map<string, FieldLabel>(
  Object.entries(SPELLINGS).flatMap(([label, spellings]) =>
    spellings.map((name) => [name, label as FieldLabel] as const),
  ),
);
/** Matches a labelled line: `Фраза:`, `**Фраза:**`, `- **Фраза**:`, `### Фраза:`, `Фраза (дословно):`. */
const LABELLED_LINE =
  /^\s{0,3}(?:(?:[-*+]|#{3,6})\s+)?([*_]{0,2})(\p{L}[\p{L}\p{M}\s‑–-]{2,24})(?:\([^()]*\)\s*)?(?:\1\s*:|:\1)(.*)$/u;

export function parseLabel(
  text: string,
  enabledLabels: readonly FieldLabel[],
): { label: FieldLabel; value: string } | undefined {
  const [, , name = '', value = ''] = LABELLED_LINE.exec(text) ?? [];
  const label = LABELS.get(normalizeLabel(name));
  return label && (!OPTIONAL_LABELS.includes(label) || enabledLabels.includes(label))
    ? { label, value: value.trim() }
    : undefined;
}

/**
 * Returns the label that `text` probably misspells. Short labels are skipped, since ordinary words are too similar to
 * them.
 */
export function suggestLabel(text: string): string | undefined {
  const name = normalizeLabel(LABELLED_LINE.exec(text)?.[2] ?? '');
  if (name.length < 8 || LABELS.has(name)) return undefined;
  const [nearest] = findNearSpellings(name, [...SPELLINGS.skills, ...SPELLINGS.preparation, ...SPELLINGS.fixtures]);
  return nearest && nearest.charAt(0).toUpperCase() + nearest.slice(1);
}

function normalizeLabel(name: string): string {
  return name.normalize().trim().toLowerCase().replace(/\s+/g, ' ').replace(/[‑–]/g, '-');
}
