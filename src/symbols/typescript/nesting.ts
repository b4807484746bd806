import { ts } from 'ts-morph';

/** The compiler's binder and checker recurse with several frames for each level. */
const MAX_DEPTH = 400;

/** Whether `code` has a syntax tree so deep that the compiler could overflow the stack. */
export function isNestedTooDeeply(code: string): boolean {
  if (code.length <= MAX_DEPTH) return false;
  const exceedsDepth = (node: ts.Node, depth: number): boolean | undefined =>
    depth > MAX_DEPTH || ts.forEachChild(node, (child) => exceedsDepth(child, depth + 1));
  const result = catchStackOverflow(
    () => exceedsDepth(ts.createSourceFile('example.ts', code, ts.ScriptTarget.Latest), 0) ?? false,
  );
  return result ?? true;
}

/** Returns the result of `action`, or undefined if it overflows the stack. */
export function catchStackOverflow<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof RangeError && error.message.includes('call stack')) return undefined;
    throw error;
  }
}
