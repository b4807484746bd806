import { ts } from 'ts-morph';
import { t } from '../../../core/messages.js';
import { findNearSpellings } from '../../../core/spelling.js';
import { formatAdvice, createUnchecked, type Resolution, type Drift } from '../../mention.js';
import type { Compilation } from '../compilation.js';
import type { TypeProvenance } from './provenance.js';
import type { TypeShape } from './shape.js';
import { hasErrorSuppression } from './usage-check.js';

/** Shorter names are too often similar by coincidence. */
const MIN_MISSPELT_LENGTH = 8;

/** A name that the compiler does not find in a type of the library. */
export interface MissingProperty {
  kind: Drift['kind'];
  node: ts.Node;
  name: string;
  owner: string;
  shape: TypeShape;
  provenance: TypeProvenance;
  /** Whether the use site itself is unambiguous. */
  isPlain: boolean;
  problem: string;
}

/** Returns proven drift, unproven drift or an unchecked resolution for the `missing` name. */
export function diagnoseMissingProperty(missing: MissingProperty, compilation: Compilation): Resolution {
  const { kind, node, name, owner, shape, provenance } = missing;
  if (hasErrorSuppression(node))
    return createUnchecked('shown-as-wrong', t('a comment tells the compiler to expect an error'));
  const owners = compilation.findMemberOwners(name);
  // A solution's file may be an edited copy of a library file.
  const isEditedBySolution = (ownerNode: ts.Node): boolean =>
    compilation.getUnit(ownerNode)?.script.path !== undefined &&
    (ownerNode as ts.NamedDeclaration).name?.getText() === owner;
  if (owners.some(isEditedBySolution)) {
    return createUnchecked('example', t('the solution adds it to {owner}', { owner }));
  }
  const isKnownElsewhere = owners.some((ownerNode) => compilation.isInLibrary(ownerNode));
  const names = [...new Set(shape.members.filter(isPublic).map((member) => member.name))];
  const similarNames = findNearSpellings(name, names).slice(0, 5);
  const uncertainty = shape.doubt ?? explainSideEffectImport(node, compilation);
  if (uncertainty && (isKnownElsewhere || similarNames.length === 0 || name.length < MIN_MISSPELT_LENGTH))
    return uncertainty;
  // A different variable of the same name, or a type inferred from one, may have any type.
  const isInferredMember = provenance.inference && kind === 'unknown-member' && !provenance.exported;
  if (provenance.otherVariable && (isKnownElsewhere || isInferredMember)) {
    return createUnchecked('unclear-owner', t('its variable is declared in another example'));
  }

  const isTyped = shape.declarations.every(isInTypeScript);
  // JavaScript can add members in ways that the compiler does not track.
  if (!isTyped && isKnownElsewhere)
    return createUnchecked('dynamic', t('the library is in JavaScript, and sets it somewhere'));
  const dependsOnOtherExample = provenance.otherImport || provenance.otherVariable;
  const proven =
    missing.isPlain && isTyped && !uncertainty && !dependsOnOtherExample && !(provenance.inference && isKnownElsewhere);
  const nextStep = formatAdvice(
    similarNames,
    names.length <= 8 && names.length > 0
      ? t('It has {names}.', { names: names.join(', ') })
      : t('Correct or remove it.'),
  );
  const suggestions = similarNames.map((similarName) => `${owner}::${similarName}`);
  return { status: 'drift', kind, proven, message: `${missing.problem} ${nextStep}`, suggestions };
}

export function isInTypeScript(node: ts.Node): boolean {
  return /tsx?$/.test(node.getSourceFile().fileName);
}

function isPublic({ name, valueDeclaration }: ts.Symbol): boolean {
  const flags = valueDeclaration ? ts.getCombinedModifierFlags(valueDeclaration) : ts.ModifierFlags.None;
  return /^[a-z$]/i.test(name) && !(flags & ts.ModifierFlags.NonPublicAccessibilityModifier);
}

/**
 * Returns an unchecked resolution if the file has an unresolved side-effect import, which may augment the library's
 * types.
 */
function explainSideEffectImport(node: ts.Node, { checker }: Compilation): Resolution | undefined {
  const plugin = node
    .getSourceFile()
    .statements.filter(ts.isImportDeclaration)
    .filter(({ importClause, moduleSpecifier }) => !importClause && !checker.getSymbolAtLocation(moduleSpecifier))
    .map(({ moduleSpecifier }) => moduleSpecifier.getText())
    .find((specifier) => !/\.s?css\W$|dotenv|polyfill/.test(specifier));
  return plugin === undefined
    ? undefined
    : createUnchecked('outside-code', t('{plugin} may add it, and is not under --code', { plugin }));
}
