import { t } from '../../../core/messages.js';
import { createUnchecked } from '../../mention.js';
import type { MentionClaim } from './check.js';
import { CHECKS } from './index.js';
import { checkMember } from './member.js';
import { checkName, type NameUse } from './name.js';
import { checkShortName } from './short-name.js';
import type { PhpLibrary } from '../declarations/library.js';
import type { LocalCode } from '../declarations/local-code.js';
import { isPlaceholderName, normalizePhpName, getRootSegment } from '../syntax/names.js';
import type { Node } from '../syntax/ast.js';
import type { WrittenName } from '../syntax/written-names.js';
import type { TextMention } from '../syntax/text-mentions.js';
import { ClassHierarchy } from '../types/hierarchy.js';
import { resolveWrittenClass, Scope, type ParsedCode, type NameResolver } from '../types/scope.js';
import type { SnippetVariables } from '../types/variables.js';
import { TypeFlowWalker } from '../types/type-flow-walker.js';

const CHECKS_BY_KIND = new Map(
  CHECKS.flatMap(({ kinds }) => kinds).map((kind) => [kind, CHECKS.filter(({ kinds }) => kinds.includes(kind))]),
);

/** Checks the PHP names in code and in text against a library. Offsets are relative to the start of the input. */
export class PhpChecker {
  readonly hierarchy: ClassHierarchy;

  constructor(
    private readonly library: PhpLibrary,
    private readonly local: LocalCode,
  ) {
    this.hierarchy = new ClassHierarchy(library, local);
  }

  /** Checks the member accesses, calls and overrides in `code`. */
  checkNodes(code: ParsedCode, nameResolver: NameResolver, snippetVariables?: SnippetVariables): MentionClaim[] {
    const scope = new Scope(code, this.hierarchy, nameResolver, snippetVariables);
    const claims: MentionClaim[] = [];
    const checkNode = (node: Node): void => {
      for (const check of CHECKS_BY_KIND.get(node.kind) ?? []) claims.push(...check.check(node, scope));
    };
    new TypeFlowWalker(scope, checkNode).run();
    return claims;
  }

  /** Checks imports and class names. An imported name is reported once, at its import. */
  checkNames(
    { imports, syntax }: ParsedCode,
    names: readonly WrittenName[],
    nameResolver: NameResolver,
  ): MentionClaim[] {
    const claims: MentionClaim[] = [];
    const usedAsClass = new Set<string>();
    for (const { written, offset, as } of names) {
      const context = imports.getContext(offset);
      const isClass = as === 'class' || as === 'attribute';
      const name = nameResolver.resolve(written, context);
      if (normalizePhpName(written).includes('\\')) {
        const end = offset + written.length;
        const isVague = isPlaceholderName(written, syntax.source.slice(end, end + 40));
        claims.push(this.checkQualifiedName({ name, as: isClass ? 'class' : as }, offset, isVague));
      } else if (isClass && name.includes('\\') && (this.local.isAbridged || context.resolveExplicit(written))) {
        usedAsClass.add(name);
      } else if (isClass || (as === 'anything' && !name.includes('\\') && /^\\?[A-Z]+[a-z]/.test(written))) {
        const symbol = name.replace('?', '');
        const resolution = symbol.includes('\\') ? undefined : checkShortName(symbol, this.hierarchy);
        if (resolution) claims.push({ offset, symbol, ...resolution });
      }
    }
    for (const { kind, name, offset } of imports.all.filter((importEntry) => importEntry.name.includes('\\'))) {
      const as = kind !== 'class' ? 'function' : usedAsClass.has(name) ? 'class' : 'anything';
      claims.push(this.checkQualifiedName({ name, as }, offset, false));
    }
    return claims;
  }

  /** Checks names that occur outside code: in prose, strings and comments. */
  checkText(mentions: readonly TextMention[], nameResolver: NameResolver): MentionClaim[] {
    const claims: MentionClaim[] = [];
    for (const { written, offset, vague, declared, quoted, member } of mentions) {
      if (declared) continue;
      const name = nameResolver.resolve(written);
      // Paths, escape sequences and regular expressions also contain backslashes, and are not counted as mentions.
      if (!/^\??[A-Z]\w/.test(name) && !this.library.ownNamespaces.has(getRootSegment(name).toLowerCase())) continue;
      if (normalizePhpName(written).includes('\\')) {
        // An entity's events are named like members: 'Acme\Lib\Order::OnAfterAdd'.
        const mayBeEntity = quoted && (!member || (member.kind === 'any' && /^on/i.test(member.name)));
        claims.push(this.checkQualifiedName({ name, as: member ? 'class' : 'anything', mayBeEntity }, offset, vague));
      } else if (member && !name.includes('\\')) {
        const resolution = checkShortName(normalizePhpName(written), this.hierarchy);
        if (resolution) claims.push({ offset, symbol: normalizePhpName(written), ...resolution });
      }
      if (!member) continue;
      const memberClaims = checkMember(
        { ...member, on: resolveWrittenClass(written, nameResolver, this.hierarchy) },
        this.hierarchy,
      );
      claims.push(...(member.vague ? memberClaims.map(markAsPlaceholder) : memberClaims));
    }
    return claims;
  }

  private checkQualifiedName(use: NameUse, offset: number, isVague: boolean): MentionClaim {
    const claim = { offset, symbol: use.name, ...checkName(use, this.library, this.local) };
    return isVague ? markAsPlaceholder(claim) : claim;
  }
}

/** Converts drift other than `wrong-case` to an unchecked placeholder. */
function markAsPlaceholder(claim: MentionClaim): MentionClaim {
  if (claim.status !== 'drift' || claim.kind === 'wrong-case') return claim;
  return {
    offset: claim.offset,
    symbol: claim.symbol,
    ...createUnchecked('placeholder', t('it reads as a pattern or a placeholder')),
  };
}
