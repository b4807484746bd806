import { t } from '../../../core/messages.js';
import { createUnchecked, type Unchecked } from '../../mention.js';
import { isBuiltinClass } from '../syntax/builtins.js';
import type { ClassShape } from '../declarations/shapes.js';
import type { PhpLibrary } from '../declarations/library.js';
import type { LocalCode } from '../declarations/local-code.js';
import { isBitrixName } from '../syntax/names.js';
import { getStubShapes } from './class-stubs.js';
import { UNKNOWN, type ValueType } from './type.js';

/** A class and all its ancestors, nearest first. */
export interface Lineage {
  shapes: ClassShape[];
  /** Parents and traits that are not in the code. */
  outside: string[];
  /** Interfaces that are not in the code. To a concrete class they add constants, but no methods. */
  outsideInterfaces: string[];
}

/** Resolves inheritance across the library and the checked text. */
export class ClassHierarchy {
  private readonly lineages = new Map<ClassShape, Lineage>();

  constructor(
    readonly library: PhpLibrary,
    readonly local: LocalCode,
  ) {}

  /**
   * Returns the shapes of the class `name`. A solution's declaration overrides the library's; an example's does not.
   */
  getShapes(name: string): ClassShape[] {
    const [libraryShapes, localShapes] = [this.library.getShapes(name), this.local.getShapes(name)];
    return localShapes.length === 0 || (libraryShapes.length > 0 && this.local.isAbridged)
      ? libraryShapes
      : localShapes;
  }

  /** Returns the exact type of an instance of the fully qualified class `name`. */
  getClassType(name: string): ValueType {
    const classes = this.getShapes(name);
    if (classes.length > 0) return { classes, exact: true };
    if (name === 'mixed') return UNKNOWN;
    return isBuiltinClass(name) ? {} : { name: name.replace('?', ''), why: this.explainExternalClass(name) };
  }

  /** Returns the unchecked resolution for the members of `name`, a class that is not in the code. */
  explainExternalClass(
    name: string,
    reason: string = name.startsWith('?')
      ? t('the text does not give the namespace of {name}', { name: name.slice(1) })
      : t('{name} is outside the code', { name }),
  ): Unchecked {
    if (isBitrixName(name.replace('?', '')))
      return createUnchecked(this.library.getOwnedDepth(name) > 0 ? 'dynamic' : 'bitrix', reason);
    return createUnchecked(
      name.startsWith('?') || this.library.getOwnedDepth(name) > 0 ? 'unclear-owner' : 'outside-code',
      reason,
    );
  }

  getLineage(start: ClassShape): Lineage {
    return this.lineages.getOrInsertComputed(start, () => {
      const lineage: Lineage = { shapes: [], outside: [], outsideInterfaces: [] };
      const visitShape = (shape: ClassShape): void => {
        if (lineage.shapes.includes(shape)) return;
        lineage.shapes.push(shape);
        for (const name of [...shape.traits, ...(shape.parent ? [shape.parent] : []), ...shape.interfaces]) {
          const declaredShapes = this.getShapes(name);
          const ancestors = declaredShapes.length > 0 ? declaredShapes : getStubShapes(name);
          if (ancestors.length === 0)
            lineage[shape.interfaces.includes(name) ? 'outsideInterfaces' : 'outside'].push(name);
          ancestors.forEach(visitShape);
        }
      };
      visitShape(start);
      return lineage;
    });
  }

  /** Yields all known subclasses and implementations of `shape`, at any depth. */
  *iterateDescendants(shape: ClassShape): Generator<ClassShape> {
    const seen = new Set([shape]);
    for (const { name, final } of seen) {
      if (final || name === '') continue;
      for (const subtype of [...this.library.findSubtypes(name), ...this.local.findSubtypes(name)]) {
        if (!seen.has(subtype)) yield subtype;
        seen.add(subtype);
      }
    }
  }
}
