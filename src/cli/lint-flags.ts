import { Flags } from '@oclif/core';
import { codeFlag } from './flags.js';

/** The flags that `lint` and `check` share. */
export const lintFlags = {
  code: codeFlag,
  ignore: Flags.string({
    summary: 'Class names not to check: comma-separated masks, * for anything',
    description: String.raw`Replaces the default, *\Demo\*,Acme\*.`,
    helpValue: 'MASKS',
    multiple: true,
    multipleNonGreedy: true,
  }),
  preset: Flags.option({
    summary: 'Rule set; spec has only the specification, client compatibility and the checks against code',
    options: ['standard', 'spec'] as const,
  })(),
  'max-warnings': Flags.integer({ summary: 'Fail on more warnings than this', helpValue: 'N', min: 0 }),
  baseline: Flags.string({ summary: 'Hide the findings that this file lists', helpValue: 'FILE' }),
  verbose: Flags.boolean({ summary: 'List the names that were skipped, and why' }),
};
