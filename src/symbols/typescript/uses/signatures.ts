import { ts } from 'ts-morph';

export type CallLikeNode = ts.CallExpression | ts.NewExpression | ts.JsxOpeningLikeElement;

/** Returns all overloads of the callee of `call`. */
export function listSignatures(call: CallLikeNode, checker: ts.TypeChecker): readonly ts.Signature[] {
  const callee = ts.isJsxOpeningLikeElement(call) ? call.tagName : call.expression;
  const type = checker.getNonNullableType(checker.getTypeAtLocation(callee));
  if (ts.isCallExpression(call)) return type.getCallSignatures();
  return ts.isNewExpression(call)
    ? type.getConstructSignatures()
    : [...type.getCallSignatures(), ...type.getConstructSignatures()];
}
