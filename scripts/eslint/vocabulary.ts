import type { Rule } from 'eslint';
import { VERBS } from './verbs.ts';

/** Everyday words, and the technical terms that replace them. */
const DENIED_WORDS: Record<string, string> = {
  folder: 'directory',
  subfolder: 'subdirectory',
  wanted: 'expected, requested or included',
  place: 'path, location or index',
  patience: 'timeout',
};
/** The conventional names of the translation function and of an entry point. */
const EXEMPT_FUNCTIONS = new Set(['t', 'main']);

function splitWords(name: string): string[] {
  return name.toLowerCase() === name || name.toUpperCase() === name
    ? (name.toLowerCase().match(/[a-z\d]+/g) ?? [])
    : splitWords(name.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase());
}

interface NamedNode {
  name: string;
}

/**
 * Requires a verb and a noun as the name of a function, a verb as the name of a method, and technical terms in the name
 * of every declaration. Properties are not checked, because many of them are stored formats or JSON output.
 */
export const vocabulary: Rule.RuleModule = {
  meta: {
    type: 'suggestion',
    messages: {
      verb: '"{{name}}" must start with a verb from scripts/eslint/verbs.ts.',
      noun: '"{{name}}" needs a noun after its verb.',
      word: 'In "{{name}}", replace "{{word}}" with {{term}}.',
    },
  },
  create(context) {
    function checkVerb(node: Rule.Node & NamedNode, requiresNoun: boolean): void {
      const { name } = node;
      const [verb = '', noun] = splitWords(name);
      if (EXEMPT_FUNCTIONS.has(name)) return;
      if (!VERBS.has(verb)) context.report({ node, messageId: 'verb', data: { name } });
      else if (requiresNoun && !noun) context.report({ node, messageId: 'noun', data: { name } });
    }

    function checkWords(node: Rule.Node & NamedNode): void {
      for (const word of splitWords(node.name)) {
        const singular = word.replace(/s$/, '');
        if (!Object.hasOwn(DENIED_WORDS, singular)) continue;
        context.report({ node, messageId: 'word', data: { name: node.name, word, term: DENIED_WORDS[singular]! } });
      }
    }

    return {
      'FunctionDeclaration > Identifier.id, VariableDeclarator[init.type=/FunctionExpression$/] > Identifier.id'(
        node: Rule.Node & NamedNode,
      ) {
        checkVerb(node, true);
      },
      ":matches(MethodDefinition[kind='method'][override!=true], TSMethodSignature)[computed=false] > Identifier.key"(
        node: Rule.Node & NamedNode,
      ) {
        checkVerb(node, false);
        checkWords(node);
      },
      'Program:exit'() {
        for (const scope of context.sourceCode.scopeManager.scopes) {
          // A class's name is declared again in its own scope, and an import is checked where it is exported.
          if (scope.type === 'class') continue;
          for (const { defs, identifiers } of scope.variables) {
            if (defs[0] && defs[0].type !== 'ImportBinding') checkWords(identifiers[0] as Rule.Node & NamedNode);
          }
        }
      },
    };
  },
};
