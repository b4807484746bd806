import type { Skill } from '../skills/types.js';

/** Returns the part of `name` before its first hyphen, or undefined if it has none. */
export function getNamePrefix(name: string): string | undefined {
  return /^([^-]+)-./.exec(name)?.[1];
}

/** Returns the prefix that more than half of the names of `skills` have, if any. */
export function findMajorityPrefix(skills: readonly Skill[]): string | undefined {
  const skillsByPrefix = Map.groupBy(skills, ({ name }) => getNamePrefix(name));
  return [...skillsByPrefix].find(([, group]) => group.length > skills.length / 2)?.[0];
}
