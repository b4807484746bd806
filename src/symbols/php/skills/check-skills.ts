import type { Document } from '../../../skills/types.js';
import { createUnparsedMention, type Mention } from '../../mention.js';
import { PhpChecker } from '../checks/checker.js';
import type { MentionClaim } from '../checks/check.js';
import { checkSyntax } from '../checks/syntax.js';
import type { PhpLibrary } from '../declarations/library.js';
import { SnippetVariables } from '../types/variables.js';
import { checkBareNames } from './bare-names.js';
import { confirmClaims, type SkillClaims } from './confirm-claims.js';
import { resolveSkills, type ResolvedPage, type ResolvedSkill } from './read-skills.js';

/** Returns the PHP mentions in each document. `skills` holds the documents of each skill. */
export function checkPhpInSkills(
  skills: readonly (readonly Document[])[],
  library: PhpLibrary,
): Map<Document, Mention[]> {
  return confirmClaims(resolveSkills(skills, library).map((skill) => checkSkill(skill, library)));
}

function checkSkill({ pages, local }: ResolvedSkill, library: PhpLibrary): SkillClaims {
  const checker = new PhpChecker(library, local);
  const snippetVariables = new SnippetVariables();
  const checkedPages = pages.map((page) => ({ page, claims: checkPage(page, checker, snippetVariables) }));
  const skillClaims = checkedPages.flatMap(({ claims }) => claims);
  const documents = checkedPages.map(({ page, claims }) => ({
    document: page.document,
    claims: checkBareNames(page, claims, skillClaims, checker.hierarchy),
  }));
  return { local, documents };
}

function checkPage(
  { snippets, mentions, nameResolver }: ResolvedPage,
  checker: PhpChecker,
  snippetVariables: SnippetVariables,
): MentionClaim[] {
  const textClaims = checker.checkText(mentions, nameResolver);
  const codeClaims = snippets.flatMap((snippet) => {
    const { start, text, syntax, names } = snippet;
    const claims = checker.checkNodes(snippet, nameResolver, snippetVariables);
    if (names) claims.push(...checker.checkNames(snippet, names, nameResolver), ...checkSyntax(syntax, text));
    if (names && syntax.failure) claims.push(createUnparsedMention('PHP', syntax.failure));
    return claims.map((claim) => ({ ...claim, offset: start + claim.offset }));
  });
  // A code span is checked both as text and as code, so drop the duplicates.
  const textOffsets = new Set(textClaims.map(({ offset }) => offset));
  return [...codeClaims.filter(({ offset }) => !textOffsets.has(offset)), ...textClaims];
}
