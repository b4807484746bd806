import path from 'node:path';
import type { CaseResult } from '../../eval/types.js';
import { LANGUAGES, renderTemplate } from './template.js';

const NAME_PLACEHOLDER = '__name__';

/** Returns the phrase files that still contain a sample phrase from `bxshef new`. */
export function findFilesWithSamplePhrases(cases: readonly CaseResult[]): string[] {
  const samples = LANGUAGES.flatMap((lang) => {
    const files = renderTemplate(path.join('new-skill', lang, 'evals'), {});
    return Object.values(files).flatMap((text) => JSON.parse(text) as { input: string; expected: string }[]);
  }).filter(({ expected }) => expected === NAME_PLACEHOLDER);
  const sampleCases = cases.filter(({ input, expected: [name = ''] }) =>
    samples.some((sample) => sample.input.split(NAME_PLACEHOLDER).join(name) === input),
  );
  return [...new Set(sampleCases.map(({ file }) => file))];
}
