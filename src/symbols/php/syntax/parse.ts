import { Engine } from 'php-parser';
import type { Span } from '../../../skills/types.js';
import type { ClassNode, Node } from './ast.js';
import { findLooseMembers, partitionSource, replaceEllipses } from './fragments.js';

export interface SyntaxTree {
  source: string;
  body: Node[];
  /** An anonymous class that wraps the members that a snippet declares outside any class. */
  looseMembers?: ClassNode;
  /** All nodes in pre-order. */
  nodes: Node[];
  comments: Span[];
  errors: { offset: number; message: string }[];
  /** Set if a parse produced no nodes at all. */
  failure?: 'too-deep' | 'syntax';
}

interface LocatedNode {
  loc?: { start: { offset: number }; end: { offset: number } };
}

/** The parts of php-parser that its typings leave out. */
interface PhpParser {
  lexer: { next: () => unknown };
  ast: { prepare: (...details: unknown[]) => unknown };
  parseCode(source: string): {
    children: unknown[];
    comments: LocatedNode[];
    errors: (LocatedNode & { message: string })[];
  };
}

/** The prefixes have equal length, so that all parses have the same offsets. */
const PREFIXES = { html: '<?php        ?>', code: '<?php          ', members: '<?php class _ {' };
const PREFIX_LENGTH = PREFIXES.code.length;
const NOT_CHILDREN = new Set(['loc', 'leadingComments', 'trailingComments']);
const ESCAPED_ENUM = 'Énum\\';
const MAX_DEPTH = 500;

const engine = new Engine({
  parser: { version: '8.5', suppressErrors: true, extractDoc: true },
  ast: { withPositions: true },
  lexer: { short_tags: true },
}) as unknown as PhpParser;

// php-parser loops forever on some invalid input, so each parse has a limit on tokens and nodes.
let remainingSteps = 0;
function limitSteps<Args extends unknown[]>(step: (...args: Args) => unknown): (...args: Args) => unknown {
  return (...args) => {
    if (remainingSteps-- <= 0) throw new Error('the parser makes no progress');
    return step(...args);
  };
}
engine.lexer.next = limitSteps(engine.lexer.next.bind(engine.lexer));
engine.ast.prepare = limitSteps(engine.ast.prepare.bind(engine.ast));

/** Parses a complete file. Never throws: failures are listed in `errors`. */
export function parsePhp(source: string): SyntaxTree {
  const syntax: SyntaxTree = { source, body: [], nodes: [], comments: [], errors: [] };
  syntax.body = parseInto(syntax, PREFIXES.html + source);
  return syntax;
}

/** Parses an example, which may contain ellipses and members outside a class. */
export function parseSnippet(source: string, startsIn: 'html' | 'code'): SyntaxTree {
  const syntax: SyntaxTree = { source, body: [], nodes: [], comments: [], errors: [] };
  const code = replaceEllipses(source, startsIn);
  const [outsideMembers, members] = partitionSource(code, startsIn === 'code' ? findLooseMembers(code) : []);
  syntax.body = parseInto(syntax, PREFIXES[startsIn] + outsideMembers);
  if (members === '') return syntax;

  // The extra method gives trailing attributes a declaration to attach to.
  const parsed = parseInto(syntax, `${PREFIXES.members}${members}\nfunction _() {} }`);
  const [wrapperClass] = parsed;
  if (wrapperClass?.kind === 'class') syntax.looseMembers = Object.assign(wrapperClass, { name: null });
  syntax.body.push(...parsed);
  syntax.comments.sort((a, b) => a.start - b.start);
  return syntax;
}

/** Parses `code`, adds its nodes, comments and errors to `syntax`, and returns its top-level nodes. */
function parseInto(syntax: SyntaxTree, code: string): Node[] {
  remainingSteps = 20 * code.length;
  const initialNodeCount = syntax.nodes.length;
  try {
    // The lexer mistakes the start of `Enum\A` for a keyword, and an XML prolog for an open tag.
    const escapedCode = code.replace(/(?<![\w\\])Enum\\/g, ESCAPED_ENUM).replace(/<\?(?=xml\b)/g, '< ');
    // It also hangs where the input ends in a word or a space.
    const program = engine.parseCode(`${escapedCode}\n;`);
    const body = annotateNodes(program.children, syntax, [], 0);
    for (const comment of program.comments) syntax.comments.push(getSpan(comment));
    for (const error of program.errors) syntax.errors.push({ offset: getSpan(error).start, message: error.message });
    return body;
  } catch (error) {
    syntax.nodes.length = initialNodeCount;
    syntax.failure = error instanceof RangeError ? 'too-deep' : 'syntax';
    syntax.errors.push({ offset: 0, message: String(error) });
    return [];
  }
}

/** Sets `start`, `end` and `children` on the nodes in `value` recursively, and appends them to `siblings`. */
function annotateNodes(value: unknown, syntax: SyntaxTree, siblings: Node[], depth: number): Node[] {
  if (depth > MAX_DEPTH) throw new RangeError('the code is nested too deeply');
  if (Array.isArray(value)) {
    for (const item of value) annotateNodes(item, syntax, siblings, depth);
  } else if (typeof value === 'object' && value !== null && 'kind' in value) {
    const node = value as Node & LocatedNode & Record<string, unknown>;
    siblings.push(node);
    // Properties that are declared together share their attributes.
    if (node.children && node.start !== undefined) return siblings;
    syntax.nodes.push(node);
    const children: Node[] = [];
    for (const key of Object.keys(node)) {
      if (typeof node[key] === 'object' && !NOT_CHILDREN.has(key))
        annotateNodes(node[key], syntax, children, depth + 1);
    }
    // Dropping `loc` immediately keeps it out of the garbage collector's old space.
    Object.assign(node, getSpan(node), { children, loc: undefined });
    if (typeof node.name === 'string') node.name = node.name.replace(ESCAPED_ENUM, 'Enum\\');
  }
  return siblings;
}

function getSpan({ loc }: LocatedNode): Span {
  return { start: (loc?.start.offset ?? 0) - PREFIX_LENGTH, end: (loc?.end.offset ?? 0) - PREFIX_LENGTH };
}
