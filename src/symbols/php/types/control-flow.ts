import type { Scope } from './scope.js';
import type { ValueType } from './type.js';
import type { VariableTypes } from './variables.js';

type BranchVisitor = () => unknown;

/** Tracks the variable types of a scope through branches and loops. */
export class ControlFlow {
  /** True while code is visited only to collect its assignments. */
  isDryRun = false;

  constructor(private readonly scope: Scope) {}

  /** Runs `visitor` with the `variables` and `owner` of a function or class body, then restores the outer ones. */
  visitInScope(variables: VariableTypes, owner: Scope['owner'], visitor: BranchVisitor): void {
    const { scope } = this;
    const outer = { variables: scope.variables, owner: scope.owner };
    Object.assign(scope, { variables, owner });
    visitor();
    Object.assign(scope, outer);
  }

  /** Visits mutually exclusive branches, and merges their variable types. */
  visitBranches(visitors: BranchVisitor[]): void {
    const { scope } = this;
    const initialVariables = scope.variables;
    const branchResults = visitors.map((visitor) => {
      scope.variables = initialVariables.clone();
      visitor();
      return scope.variables;
    });
    initialVariables.join(branchResults);
    scope.variables = initialVariables;
  }

  visitOptionalBranch(visitor: BranchVisitor): void {
    this.visitBranches([visitor, () => undefined]);
  }

  /**
   * Visits a loop `body`. The loop may restart or exit after any assignment, so the types are widened before and after
   * it.
   */
  visitLoop(body: BranchVisitor): void {
    const widenVariables = this.createWidener(body);
    widenVariables();
    this.visitOptionalBranch(body);
    widenVariables();
  }

  /** Visits a `try` body and its `handlers`. A handler may start after any assignment in `body`. */
  visitTryCatch(body: BranchVisitor, handlers: BranchVisitor[]): void {
    const widenVariables = this.createWidener(body);
    const wrapHandler = (handler: BranchVisitor) => (): void => {
      widenVariables();
      handler();
    };
    this.visitBranches([body, ...handlers.map(wrapHandler)]);
  }

  /**
   * Dry-runs `visitor`, and returns a function that widens each variable by the types assigned to it. A nested dry run
   * is skipped, since the outer one records its assignments.
   */
  private createWidener(visitor: BranchVisitor): () => void {
    const { scope } = this;
    const writes: [name: string, type: ValueType][] = [];
    if (!this.isDryRun) {
      const recordingVariables = scope.variables.clone((name, type) => writes.push([name, type]));
      this.isDryRun = true;
      this.visitInScope(recordingVariables, scope.owner, visitor);
      this.isDryRun = false;
    }
    return () => writes.forEach(([name, type]) => scope.variables.widen(name, type));
  }
}
