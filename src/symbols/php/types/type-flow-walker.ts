import { getLeadingComments, extractLeadingType, findDocTags } from '../declarations/doc-comments.js';
import { readDeclaredType } from '../declarations/read-function.js';
import { isLookup, getVariableName, type FunctionNode, type Node, type NodeOf } from '../syntax/ast.js';
import { resolveCalledMethod } from './called-method.js';
import { inferExpressionType } from './expression-type.js';
import { narrowByCondition, recordClassTest, recordTypeGuardCall } from './narrowing.js';
import { ControlFlow } from './control-flow.js';
import type { Scope } from './scope.js';
import { getItemType, allowSubclasses, createUnion, UNKNOWN, type ValueType } from './type.js';
import { VariableTypes } from './variables.js';

const REBINDS_CLOSURES = /Closure::bind|->bindTo\(|->call\(|::macro\(/;

/** Visits the AST in execution order, and updates the types in `scope`. */
export class TypeFlowWalker {
  private readonly controlFlow: ControlFlow;
  /** Saved for later snippets: variable types and, under the key `name()`, the receiver type of each method. */
  private readonly assignments: [name: string, type: ValueType][] = [];

  /** `onNode` is called for each node in post-order, except method lookups and the properties that are assigned to. */
  constructor(
    private readonly scope: Scope,
    private readonly onNode: (node: Node) => void,
  ) {
    this.controlFlow = new ControlFlow(scope);
  }

  run(): void {
    const { scope } = this;
    const { body, source } = scope.code.syntax;
    if (/\$this\b|\b(?:self|static|parent)::/.test(source)) scope.owner = 'unknown';
    this.visitAll(body);
    for (const [name, type] of this.assignments) scope.snippetVariables?.record(name, type);
  }

  private visitAll(nodes: readonly (Node | null | undefined)[]): void {
    for (const node of nodes) this.visit(node);
  }

  private visit(node: Node | null | undefined): ValueType {
    if (!node) return UNKNOWN;
    this.visitSubnodes(node);
    this.scope.setType(node, inferExpressionType(node, this.scope));
    if (!this.controlFlow.isDryRun) this.onNode(node);
    return this.scope.getType(node);
  }

  private visitSubnodes(node: Node): void {
    const { scope, controlFlow } = this;
    const visitChildren = (): void => this.visitAll(node.children);
    switch (node.kind) {
      case 'class':
      case 'interface':
      case 'trait':
      case 'enum':
        return controlFlow.visitInScope(new VariableTypes(), scope.code.declarations.classes.get(node), visitChildren);
      case 'function':
      case 'method':
      case 'closure':
      case 'arrowfunc':
        return this.visitFunction(node);
      case 'expressionstatement':
        return this.visitStatement(node);
      case 'assign':
      case 'assignref':
        return this.visitAssignment(node);
      case 'call':
        return this.visitCall(node);
      case 'bin':
        return this.visitBinaryOperation(node);
      case 'if':
        return this.visitConditional(node.test, node.body, node.alternate);
      case 'retif':
        return this.visitConditional(node.test, node.trueExpr, node.falseExpr);
      case 'matcharm':
        if (node.conds?.length !== 1) return controlFlow.visitOptionalBranch(visitChildren);
        return this.visitConditional(node.conds[0], node.body, null);
      case 'case':
        return controlFlow.visitOptionalBranch(visitChildren);
      case 'switch':
      case 'for':
      case 'while':
      case 'do':
        return controlFlow.visitLoop(visitChildren);
      case 'foreach':
        return this.visitForeach(node);
      case 'try':
        return this.visitTry(node);
      case 'isset':
      case 'empty':
        return node.children.forEach((child) => this.visitOptional(child));
      default:
        return visitChildren();
    }
  }

  private visitFunction(node: FunctionNode): void {
    const { scope } = this;
    const outer = scope.variables;
    const variables = node.kind === 'arrowfunc' ? outer.clone(() => undefined) : new VariableTypes();
    for (const capturedVariable of node.kind === 'closure' ? node.uses : []) {
      const name = getVariableName(capturedVariable) ?? '';
      if (capturedVariable.byref) outer.set(name, UNKNOWN);
      variables.set(name, this.visit(capturedVariable));
    }
    const isClosure = node.kind === 'closure' || node.kind === 'arrowfunc';
    const owner = isClosure && REBINDS_CLOSURES.test(scope.code.syntax.source) ? 'unknown' : scope.owner;
    this.controlFlow.visitInScope(variables, owner, () => {
      for (const parameter of node.arguments) {
        const written = parameter.variadic ? undefined : readDeclaredType(parameter, scope.code.syntax);
        const type = scope.resolveDeclaredType(written, parameter.start);
        // An untyped parameter is not recorded for later snippets.
        if (parameter.name && written) this.assign(parameter.name.name, type);
        else if (parameter.name) variables.set(parameter.name.name, type);
      }
      this.visitAll([...(node.attrGroups ?? []), ...node.arguments, node.body]);
    });
  }

  private visitStatement(node: NodeOf<'expressionstatement'>): void {
    const { scope } = this;
    const { syntax } = scope.code;
    const [expression] = node.children;
    const target = expression?.kind === 'assign' ? getVariableName(expression.left) : undefined;
    const documentedTypes = findDocTags(getLeadingComments(syntax, node.start), 'var').map((tag) => ({
      name: /\$(\w+)/.exec(tag)?.[1] ?? target,
      type: scope.resolveDeclaredType(extractLeadingType(tag.replace(/^\$\w+\s+/, '')), node.start),
    }));
    // A `@var` tag for the assignment target applies after the statement, not to the value that the statement reads.
    for (const { name, type } of documentedTypes) if (name && name !== target) this.assign(name, type);
    const wasSketch = scope.isSketch;
    scope.isSketch = scope.hierarchy.local.isAbridged && syntax.source[node.end - 1] !== ';';
    this.visit(expression);
    scope.isSketch = wasSketch;
    for (const { name, type } of documentedTypes) if (name && name === target) this.assign(name, type);
  }

  private visitAssignment(node: NodeOf<'assign' | 'assignref'>): void {
    const { scope } = this;
    const { left, right } = node;
    this.visit(right);
    if (getVariableName(left)) this.visit(left);
    this.assignTo(left, inferExpressionType(node, scope));
    if (node.kind === 'assignref' && getVariableName(right)) this.assignTo(right, UNKNOWN);
    // A property may be assigned a value of another type, such as a mock.
    if (isLookup(left) && !getVariableName(right)) scope.refinedExpressions.add(scope.getText(left));
  }

  private assignTo(target: Node | null | undefined, type: ValueType): void {
    const name = getVariableName(target);
    if (name) this.assign(name, type);
    else if (target?.kind === 'list' || target?.kind === 'array' || target?.kind === 'entry') {
      for (const part of target.children) this.assignTo(part, UNKNOWN);
    } else if (target) this.visitOptional(target);
  }

  private assign(name: string, type: ValueType): void {
    this.scope.variables.set(name, type);
    if (!this.controlFlow.isDryRun) this.assignments.push([name, type]);
  }

  /** Visits `node` without checking that the property exists, as it need not when it is assigned or tested. */
  private visitOptional(node: Node | undefined): void {
    if (node?.kind !== 'propertylookup' && node?.kind !== 'nullsafepropertylookup') return void this.visit(node);
    this.visitAll(node.children);
    this.scope.setType(node, inferExpressionType(node, this.scope));
  }

  private visitCall(node: NodeOf<'call'>): void {
    this.visitAll([...(isLookup(node.what) ? node.what.children : [node.what]), ...node.arguments]);
    recordTypeGuardCall(node, this.scope);
    // A single-word method name may belong to any class, so it is not recorded.
    const method = resolveCalledMethod(node, this.scope);
    if (method?.on.classes && /[a-z][A-Z]/.test(method.name)) this.assignments.push([`${method.name}()`, method.on]);
  }

  private visitBinaryOperation({ type, left, right }: NodeOf<'bin'>): void {
    if (type === '&&' || type === 'and') return this.visitConditional(left, right, null);
    if (type === '??') this.visitOptional(left);
    else this.visit(left);
    if (type === '||' || type === 'or' || type === '??') this.controlFlow.visitOptionalBranch(() => this.visit(right));
    else this.visit(right);
    if (type === 'instanceof') recordClassTest(left, this.scope.resolveClassNode(right), this.scope);
  }

  private visitConditional(
    test: Node | undefined,
    consequent: Node | null | undefined,
    alternate: Node | null | undefined,
  ): void {
    this.visit(test);
    const visitConsequent = (): void => {
      narrowByCondition(test, this.scope);
      this.visit(consequent);
    };
    this.controlFlow.visitBranches([visitConsequent, () => this.visit(alternate)]);
  }

  private visitForeach({ source, key, value, body }: NodeOf<'foreach'>): void {
    const items = getItemType(this.visit(source));
    this.controlFlow.visitLoop(() => {
      this.assignTo(key, UNKNOWN);
      this.assignTo(value, items);
      this.visit(body);
    });
  }

  private visitTry({ body, catches, always }: NodeOf<'try'>): void {
    const handlers = catches.map(({ variable, what, body: handler }) => () => {
      this.assignTo(variable, allowSubclasses(createUnion(what.map((name) => this.scope.resolveClassNode(name)))));
      this.visit(handler);
    });
    this.controlFlow.visitTryCatch(() => this.visit(body), handlers);
    this.visit(always);
  }
}
