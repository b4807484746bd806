import { t } from '../../core/messages.js';
import type { SkippedRequestCounts } from '../../eval/harvest.js';
import { toPrintableLine, type Paint } from '../../output/terminal.js';
import type { HarvestResult } from './harvest.js';

/** Formats the phrases by expected skill. None is truncated, so that the user sees any secret that scrubbing missed. */
export function formatHarvest({ phrases }: HarvestResult, paint: Paint): string {
  return [...Map.groupBy(phrases, ({ expected }) => expected)]
    .map(([expected, group]) => [
      paint('bold', toPrintableLine(expected)),
      ...group.map(
        ({ input, source = '' }) => `  "${toPrintableLine(input)}"  ${paint('dim', toPrintableLine(source))}`,
      ),
    ])
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

export function listHarvestNotices({ requests, phrases, leftOut, written, draftsFile }: HarvestResult): string[] {
  const [found, read] = [phrases.length, requests];
  const summary = written
    ? t(
        'Saved {found, plural, one {# phrase} other {# phrases}} from {read, plural, one {# request} other {# requests}} in {draftsFile}, which git ignores. Check their labels and look for private text: bxshef eval confirm',
        { found, read, draftsFile },
      )
    : t(
        'Drafted {found, plural, one {# phrase} other {# phrases}} from {read, plural, one {# request} other {# requests}}; nothing was written. Read them for private text, then add --write.',
        { found, read },
      );
  return [
    ...formatExclusionCounts(leftOut),
    found > 0 ? summary : t('No new phrase in {read, plural, one {# request} other {# requests}}.', { read }),
  ];
}

function formatExclusionCounts({ repeats, otherSkills, tooShort, tooLong, overCount }: SkippedRequestCounts): string[] {
  return [
    repeats > 0 && t('Left out as repeats: {count}.', { count: repeats }),
    otherSkills > 0 && t('Left out because a skill from outside this set was taken: {count}.', { count: otherSkills }),
    tooShort > 0 && t('Left out as too short to be a task: {count}.', { count: tooShort }),
    tooLong > 0 && t('Left out as too long: {count}.', { count: tooLong }),
    overCount > 0 && t('Left for the next harvest, or a higher --count: {count}.', { count: overCount }),
  ].filter((line) => line !== false);
}
