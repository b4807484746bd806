import { NONE } from '../../../../../skills/types.js';
import { isCorrectPick, type MergedPhrase, type Picks } from '../../phrases.js';

export interface Miss {
  /** The index of the phrase in the training list. */
  index: number;
  phrase: MergedPhrase;
  /** The distinct incorrect picks for the phrase. */
  wrongPicks: string[];
}

export function findMisses(phrases: MergedPhrase[], picks: Picks): Miss[] {
  return phrases.flatMap((phrase, index) => {
    const wrongPicks = [...new Set(picks[index]?.filter((pick) => !isCorrectPick(phrase, pick)))];
    return wrongPicks.length > 0 ? [{ index, phrase, wrongPicks }] : [];
  });
}

export const involvesSkill = ({ phrase, wrongPicks }: Miss, skill: string): boolean =>
  phrase.expected.includes(skill) || wrongPicks.includes(skill);

export function describeMiss({ phrase: { input, expected, rejected, real }, wrongPicks }: Miss): string {
  const formatNames = (names: string[]): string =>
    names.map((name) => (name === NONE ? 'no skill' : name)).join(' or ');
  const expectedText = expected.length > 0 ? formatNames(expected) : `anything but ${formatNames(rejected)}`;
  return `- ${JSON.stringify(input)}${real ? ' (from a real user)' : ''} should go to ${expectedText}, and went to ${formatNames(wrongPicks)}`;
}
