import { t } from '../../../core/messages.js';
import { FOUND, createUnchecked } from '../../mention.js';
import { isBuiltinFunction } from '../syntax/builtins.js';
import type { MentionClaim } from '../checks/check.js';
import { checkGlobalFunction } from '../checks/function-call.js';
import { checkMember } from '../checks/member.js';
import { listMembers, getMethod, type ClassShape } from '../declarations/shapes.js';
import type { PhpLibrary } from '../declarations/library.js';
import { isPlaceholderName, getShortName } from '../syntax/names.js';
import { findTypoMatches } from '../checks/suggestions.js';
import type { ClassHierarchy } from '../types/hierarchy.js';
import { findMember } from '../types/members.js';
import type { CodeSpanGroup } from './code-span-groups.js';

/** These patterns match `name()` or `->name($a): B`, and, without parentheses, `camelCase` or `CAPITALS`. */
const METHOD = /^(->|::)?([a-z]\w*)\(.*\)(?:: ?\S+)?;?$/;
const WORD = /^(?:[a-z]+[A-Z]\w*|[A-Z][A-Z\d_]+)$/;
const MENTIONS_METHODS = /\bmethods?\b|метод/i;
const MENTIONS_READER_CODE = /\b(?:your|own)\b|сво[йиеёяю]|ваш/i;

interface BareMember {
  name: string;
  offset: number;
  kind: 'method' | 'any';
}

export function mayNameMembers(group: CodeSpanGroup): boolean {
  return parseBareMembers(group).length > 0;
}

function parseBareMembers({ spans }: CodeSpanGroup): BareMember[] {
  return spans.flatMap(({ text, start }): BareMember | [] => {
    const [, arrow = '', name] = METHOD.exec(text) ?? [];
    if (name) return isPlaceholderName(name, '') ? [] : { name, offset: start + arrow.length, kind: 'method' };
    return spans.length > 1 && WORD.test(text) ? { name: text, offset: start, kind: 'any' } : [];
  });
}

/**
 * Checks the members that prose names without their class. `relevantClasses` are the library classes that the skill
 * mentions.
 */
export function checkBareMembers(
  group: CodeSpanGroup,
  relevantClasses: readonly ClassShape[],
  hierarchy: ClassHierarchy,
): MentionClaim[] {
  const items = parseBareMembers(group);
  const { library, local } = hierarchy;
  const hasMember = (shape: ClassShape, { name, kind }: BareMember): boolean =>
    !!findMember(shape, 'method', name, hierarchy) ||
    (kind === 'any' && !!findMember(shape, 'constant', name, hierarchy));
  const words = new Set(group.lead.match(/\w+/g));
  const mentionedClasses = relevantClasses.filter(({ name }) => words.has(getShortName(name)));
  const owner = inferOwner(items, group, mentionedClasses, relevantClasses, hasMember);

  return items.flatMap((item): MentionClaim[] => {
    const { name, offset, kind } = item;
    const checkOnClass = (shape: ClassShape): MentionClaim[] =>
      checkMember({ ...item, on: { classes: [shape], exact: true, doubt: 'likely' } }, hierarchy);
    if (owner && hasMember(owner, item)) return checkOnClass(owner);
    const declaringClass = [...mentionedClasses, ...relevantClasses].find((shape) => hasMember(shape, item));
    if (declaringClass)
      return kind === 'method' ? [{ offset, symbol: `${declaringClass.name}::${name}`, ...FOUND }] : [];
    if (isBuiltinFunction(name) || local.classes.some((shape) => getMethod(shape, name)) || local.declares(name))
      return [];

    const probableOwner =
      owner ?? (kind === 'method' ? relevantClasses.find((shape) => hasSimilarMethod(name, shape)) : undefined);
    if (probableOwner && !library.shortNames.hasMethod(name)) return checkOnClass(probableOwner);
    return kind === 'method' ? [resolveOwnerlessCall(item, library)] : [];
  });
}

function hasSimilarMethod(name: string, shape: ClassShape): boolean {
  const methods = listMembers(shape, 'method').map((method) => method.name);
  return findTypoMatches(name, methods).length > 0;
}

/** Resolves `name()` as a global function, or returns it as unchecked. */
function resolveOwnerlessCall({ name, offset }: BareMember, library: PhpLibrary): MentionClaim {
  if (library.listFunctions('').some((other) => other.name === name)) return { offset, symbol: name, ...FOUND };
  const functionResolution = checkGlobalFunction(name, library);
  if (functionResolution.status === 'drift' && !library.shortNames.hasMethod(name))
    return { offset, symbol: name, ...functionResolution };
  return { offset, symbol: `${name}()`, ...createUnchecked('unclear-owner', t('the text does not say whose it is')) };
}

/** Returns the class that declares most of `items`, or that the surrounding text names as their owner. */
function inferOwner(
  items: readonly BareMember[],
  { spans, lead }: CodeSpanGroup,
  mentionedClasses: readonly ClassShape[],
  relevantClasses: readonly ClassShape[],
  hasMember: (shape: ClassShape, item: BareMember) => boolean,
): ClassShape | undefined {
  const [best] = [...mentionedClasses, ...relevantClasses]
    .map((shape) => ({ shape, count: items.filter((item) => hasMember(shape, item)).length }))
    .sort((a, b) => b.count - a.count);
  if (!best) return undefined;
  const isMentioned = mentionedClasses.includes(best.shape);
  if (best.count > 1 && best.count > spans.length / 2) return best.shape;
  // A match on a multi-word name is no coincidence, unlike one on `save` or `get`.
  const hasDistinctiveMethod =
    items.some((item) => /[a-z][A-Z]/.test(item.name) && hasMember(best.shape, item)) &&
    items.every(({ kind }) => kind === 'method');
  if ((isMentioned || hasDistinctiveMethod) && best.count > 0 && best.count >= spans.length / 2) return best.shape;
  const isDescribedAsMethods =
    MENTIONS_METHODS.test(lead) && !MENTIONS_READER_CODE.test(lead) && items.every(({ kind }) => kind === 'method');
  // Without a matching member, a plain word that equals a class name is insufficient evidence.
  const isWrittenAsCode = (shortName: string): boolean =>
    /[a-z][A-Z]/.test(shortName) || new RegExp(`[\`\\\\]${shortName}\\b`).test(lead);
  const classesInCode = mentionedClasses.filter(({ name }) => isWrittenAsCode(getShortName(name)));
  return isDescribedAsMethods && classesInCode.length === 1 ? classesInCode[0] : undefined;
}
