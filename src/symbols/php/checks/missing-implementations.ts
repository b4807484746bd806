import { t } from '../../../core/messages.js';
import { listMembers, getMethod, formatSignature, type ClassShape, type Member } from '../declarations/shapes.js';
import type { ClassNode } from '../syntax/ast.js';
import type { Scope } from '../types/scope.js';
import { appendSignature, type MentionClaim } from './check.js';

/** Matches `...`, or a comment that replaces members instead of preceding one. */
const ELISION = /\.{3}|…|(?:\/\/|#(?!\[)|\/\*(?!\*))[^\n]*\n?\s*(?:\n[ \t\r]*\n|\}\s*$)|\/\/[^\n]*\n[ \t\r]*\n/;

/** Reports the library's abstract methods that the concrete class `shape` does not implement. */
export function checkMissingImplementations(node: ClassNode, shape: ClassShape, scope: Scope): MentionClaim[] {
  const { hierarchy } = scope;
  const { shapes, outside } = hierarchy.getLineage(shape);
  if (shape.abstract || outside.length > 0 || shapes.some(({ open }) => open)) return [];
  const { isAbridged: abridged } = hierarchy.local;
  if (abridged && hasElidedMembers(node, scope)) return [];
  // An example may omit a method that another example implements.
  const isImplementedInOtherExample = (owner: ClassShape, { name }: Member): boolean =>
    abridged &&
    hierarchy.local.classes.some(
      (other) => getMethod(other, name) && hierarchy.getLineage(other).shapes.includes(owner),
    );

  return findUnimplementedMethods(shapes)
    .filter(({ owner, member }) => owner.origin === 'library' && !isImplementedInOtherExample(owner, member))
    .map(({ owner, member }) => {
      const symbol = `${owner.name}::${member.name}`;
      const signature = formatSignature(member);
      const problem = node.name
        ? t('{name} does not implement {symbol}(), so PHP cannot declare it.', { name: node.name.name, symbol })
        : t('The class does not implement {symbol}(), so PHP cannot declare it.', { symbol });
      return {
        offset: node.name?.start ?? node.start,
        symbol,
        status: 'drift',
        kind: 'invalid-override',
        proven: !abridged,
        message: appendSignature(problem, signature),
        suggestions: [],
        signature,
      };
    });
}

export function findUnimplementedMethods(lineage: readonly ClassShape[]): { owner: ClassShape; member: Member }[] {
  const methods = lineage.flatMap((owner) => listMembers(owner, 'method').map((member) => ({ owner, member })));
  const isImplemented = ({ name }: Member): boolean =>
    lineage.some((shape) => {
      const method = getMethod(shape, name);
      // A method of an example counts as implemented even if it has no body.
      return method && (!method.abstract || (shape.origin === 'local' && !shape.abstract));
    });
  return methods
    .filter(({ member }) => !isImplemented(member))
    .filter(
      ({ member }, index, candidates) => candidates.findIndex((other) => other.member.name === member.name) === index,
    );
}

function hasElidedMembers(node: ClassNode, scope: Scope): boolean {
  const members = node.body ?? [];
  const starts = [...members.map(({ start }) => start), node.end];
  const ends = [node.start, ...members.map(({ end }) => end)];
  return members.length === 0 || starts.some((end, index) => ELISION.test(scope.getText({ start: ends[index]!, end })));
}
