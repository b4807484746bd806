import { t } from '../../../core/messages.js';
import type { Document } from '../../../skills/types.js';
import { createUnchecked, type Mention, type Unchecked } from '../../mention.js';
import type { MentionClaim, RequiredEvidence } from '../checks/check.js';
import { createPartialExampleResolution } from '../checks/missing-member.js';
import { getMethod } from '../declarations/shapes.js';
import type { LocalCode } from '../declarations/local-code.js';

export interface SkillClaims {
  local: LocalCode;
  documents: { document: Document; claims: MentionClaim[] }[];
}

/**
 * Converts claims to mentions. A claim with `needs` is kept if `skills` provide that evidence, and otherwise becomes
 * unchecked.
 */
export function confirmClaims(skills: readonly SkillClaims[]): Map<Document, Mention[]> {
  const listClaims = ({ documents }: SkillClaims): MentionClaim[] => documents.flatMap(({ claims }) => claims);
  const examplesBySymbol = new Map<string, Set<string>>();
  for (const { symbol, needs } of skills.flatMap(listClaims)) {
    if (needs?.of === 'another-example')
      examplesBySymbol.getOrInsertComputed(symbol, () => new Set()).add(needs.example.name);
  }

  return new Map(
    skills.flatMap((skill) => {
      const confirmingClaims = listClaims(skill).filter(({ confirmsGuess }) => confirmsGuess);
      const confirmedClasses = new Set(confirmingClaims.map(({ symbol }) => splitSymbol(symbol)[0]));
      const isConfirmed = ({ symbol, needs }: MentionClaim): boolean => {
        const [owner, member] = splitSymbol(symbol);
        if (needs?.of !== 'another-example') return confirmedClasses.has(owner);
        // An example may rely on a helper that another example declares.
        const isOwnHelper =
          !getMethod(needs.example, member) && skill.local.classes.some((shape) => getMethod(shape, member));
        return !isOwnHelper && examplesBySymbol.get(symbol)!.size > 1;
      };
      return skill.documents.map(({ document, claims }): [Document, Mention[]] => [
        document,
        dropRedundantUnchecked(claims).map((claim) => {
          const { needs, confirmsGuess, ...mention } = claim;
          return !needs || isConfirmed(claim)
            ? mention
            : { offset: claim.offset, symbol: claim.symbol, ...createUnconfirmedResolution(needs) };
        }),
      ]);
    }),
  );
}

function createUnconfirmedResolution({ of }: RequiredEvidence): Unchecked {
  return of === 'class'
    ? createUnchecked('unclear-owner', t('could not tell: the skill never gives the full name of the class'))
    : createPartialExampleResolution();
}

/** Removes each unchecked claim at an offset where another check found drift. */
function dropRedundantUnchecked(claims: readonly MentionClaim[]): MentionClaim[] {
  const driftOffsets = new Set(claims.filter(({ status }) => status === 'drift').map(({ offset }) => offset));
  return claims.filter(({ status, offset }) => status !== 'unchecked' || !driftOffsets.has(offset));
}

function splitSymbol(symbol: string): [owner: string, member: string] {
  const [owner = '', member = ''] = symbol.split('::');
  return [owner, member];
}
