import { createUnion, markUncertain, type ValueType } from './type.js';

/** The types that variables have at one point of a function. */
export class VariableTypes {
  /** @param onWrite called on every assignment, including those in clones */
  constructor(
    private readonly types: Map<string, ValueType> = new Map(),
    private readonly onWrite?: (name: string, type: ValueType) => void,
  ) {}

  get(name: string): ValueType | undefined {
    return this.types.get(name);
  }

  set(name: string, type: ValueType): void {
    this.types.set(name, type);
    this.onWrite?.(name, type);
  }

  /** Adds `type` to the possible types of the variable `name`. */
  widen(name: string, type: ValueType): void {
    const previousType = this.types.get(name);
    this.set(name, previousType ? createUnion([previousType, type]) : type);
  }

  clone(onWrite: VariableTypes['onWrite'] = this.onWrite): VariableTypes {
    return new VariableTypes(new Map(this.types), onWrite);
  }

  /** Sets each variable to the union of its types at the ends of `branches`. */
  join(branches: readonly VariableTypes[]): void {
    for (const name of new Set(branches.flatMap(({ types }) => [...types.keys()]))) {
      const types = branches.flatMap((branch) => branch.get(name) ?? []);
      // If a branch does not assign the variable, it may have a value that the example omits.
      this.types.set(name, markUncertain(createUnion(types), types.length < branches.length ? 'likely' : undefined));
    }
  }
}

/** The variable types from a skill's earlier snippets. */
export class SnippetVariables {
  private readonly types = new Map<string, ValueType>();

  get(name: string): ValueType | undefined {
    const type = this.types.get(name);
    return type && markUncertain(type, 'likely');
  }

  /** Records `type` for `name`. A name that has had several classes gets their union. */
  record(name: string, type: ValueType): void {
    const previousType = this.types.get(name);
    this.types.set(name, previousType?.classes && type.classes ? createUnion([type, previousType]) : type);
  }
}
