import { t } from '../../../core/messages.js';
import { createUnchecked, type Unchecked } from '../../mention.js';
import type { ClassShape } from '../declarations/shapes.js';

/** The inferred type of a PHP value. */
export type ValueType = KnownType | UnknownType;

export interface KnownType {
  /** The possible classes; empty if the value is not an object. */
  classes: readonly ClassShape[];
  /** False for a declared type, whose value may be of a subclass. */
  exact: boolean;
  /** `likely` if inferred from context; `guessed` if from a short name that the skill never qualifies. */
  doubt?: 'likely' | 'guessed';
  /** Other classes that a short name could mean, where the snippet has no import of its own. */
  namesakes?: readonly ClassShape[];
  /** The item type of a list. */
  items?: ValueType;
}

export interface UnknownType {
  classes?: undefined;
  /** Set if the class is named but is not in the code. */
  name?: string;
  /** Why its members are unchecked. Absent if they are not counted, like those of PHP's built-in classes. */
  why?: Unchecked;
}

export const NON_OBJECT: KnownType = { classes: [], exact: true };
export const UNKNOWN: UnknownType = {
  // A getter, since the message language is selected after this module loads.
  get why(): Unchecked {
    return createUnchecked('unclear-owner', t('the text does not show the class of the value'));
  },
};

export function isObject(type: ValueType): type is KnownType {
  return type.classes !== undefined && type.classes.length > 0;
}

/** Returns the union of `types`, which is unknown if any of them is. */
export function createUnion(types: readonly ValueType[]): ValueType {
  const knownTypes = [...new Set(types)].filter((type) => type.classes !== undefined);
  const unknownType = types.find((type) => type.classes === undefined);
  if (unknownType || knownTypes.length === 1) return unknownType ?? knownTypes[0]!;
  const items = knownTypes.flatMap((type) => type.items ?? []);
  return {
    classes: [...new Set(knownTypes.flatMap(({ classes }) => classes))],
    exact: knownTypes.every(({ exact }) => exact),
    doubt: knownTypes.find(({ doubt }) => doubt === 'guessed')?.doubt ?? knownTypes.find(({ doubt }) => doubt)?.doubt,
    namesakes: [...new Set(knownTypes.flatMap(({ namesakes }) => namesakes ?? []))],
    items: items.length === 0 ? undefined : createUnion(items),
  };
}

/** Sets `doubt` on a known `type` and its items. `guessed` is never replaced. */
export function markUncertain(type: ValueType, doubt: KnownType['doubt']): ValueType {
  if (!doubt || !type.classes || type.doubt === 'guessed') return type;
  return { ...type, doubt, items: type.items && markUncertain(type.items, doubt) };
}

/** Returns `type` as a declared type, which a subclass satisfies. */
export function allowSubclasses(type: ValueType): ValueType {
  return type.classes ? { ...type, exact: false } : type;
}

export function getItemType(type: ValueType): ValueType {
  return type.classes ? (type.classes.length === 0 && type.items) || UNKNOWN : { why: type.why };
}
