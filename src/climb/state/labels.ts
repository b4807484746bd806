import { t } from '../../core/messages.js';
import type { ClimbBudget, ClimbSettings } from './types.js';

/** Translates a `text` that a climb stores in English for the proposer. Returns any other text unchanged. */
export function translateStoredText(text: string): string {
  const translations: Record<string, string> = {
    'eval on the training phrases': t('eval on the training phrases'),
    'eval on the held-out phrases': t('eval on the held-out phrases'),
    'stand run on the training tasks': t('stand run on the training tasks'),
    'stand run on the held-out tasks': t('stand run on the held-out tasks'),
    'The proposer named no blocker': t('The proposer named no blocker'),
    'no miss involves a skill that may change': t('no miss involves a skill that may change'),
  };
  return Object.hasOwn(translations, text) ? translations[text]! : text;
}

export const listCheckLabels = ({ checks }: ClimbSettings): string[] => checks.map(translateStoredText);
export const getHoldoutLabel = ({ holdout }: ClimbSettings): string =>
  holdout === undefined ? getNoneLabel() : translateStoredText(holdout);
export const listGuardLabels = ({ scorerGuard, guards }: ClimbSettings): string[] =>
  scorerGuard ? [t('the bounds of a step, lint and a second measurement'), ...guards] : guards;

const getNoneLabel = (): string => t('none');
export const formatOutcome = (outcome: 'kept' | 'reverted'): string => (outcome === 'kept' ? t('kept') : t('reverted'));
/** Formats a rejection as check output. That is sent to proposers, so it is not translated. */
export const formatRejection = (englishReason: string): string => `Turned down: ${englishReason}\n`;

export const createOptionalRow = (isIncluded: boolean, label: string, value: string): [string, string][] =>
  isIncluded ? [[label, value]] : [];

export const createNoiseRow = (noise: number = 0): [string, string][] =>
  createOptionalRow(noise > 0, t('Noise'), t('a change under {noise} can be luck', { noise }));

export function describeSeconds(seconds: number): string {
  return seconds < 90
    ? t('{seconds} s', { seconds: Number(seconds.toPrecision(2)) })
    : t('{seconds} min', { seconds: Math.round(seconds / 60) });
}

export function describeBudget({ lastStep, until }: ClimbBudget): string {
  const limits = [];
  if (lastStep !== undefined) limits.push(t('{lastStep, plural, one {# step} other {# steps}} in all', { lastStep }));
  if (until !== undefined) limits.push(t('until {until} UTC', { until: describeTime(until) }));
  return limits.join(', ') || t('none');
}

export function describeTime(iso: string): string {
  return iso.slice(0, 16).replace('T', ' ');
}

export const quoteShellWord = (word: string): string =>
  /^[\p{L}\p{N}_./-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

const MAX_TAIL_LINES = 15;

/** Returns the last lines of a command's `output`. */
export function getOutputTail(output: string): string[] {
  const tail = output.trimEnd().slice(-2000);
  return tail ? tail.split('\n').slice(-MAX_TAIL_LINES) : [];
}
