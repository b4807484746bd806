import { globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse, type Token } from '@messageformat/parser';
import { ts } from 'ts-morph';
import type { Interfaces } from '@oclif/core';

/** An English text to translate. */
export interface Message {
  text: string;
  /** The name of the catalog file that has its translation. */
  area: string;
  /** Its file and line, for error messages. */
  location: string;
  /** Its placeholders. Without them `text` is plain text, and not ICU. */
  names?: string[];
}

interface HelpItem {
  summary?: string;
  description?: string;
  hidden?: boolean;
}

/** The placeholders of an ICU message, sorted. Throws on bad syntax. */
export function listPlaceholders(text: string): string[] {
  const collectNames = (tokens: Token[]): string[] =>
    tokens.flatMap((token) => [
      ...('arg' in token ? [token.arg] : []),
      ...('cases' in token ? token.cases.flatMap((branch) => collectNames(branch.tokens)) : []),
    ]);
  return [...new Set(collectNames(parse(text)))].sort();
}

/** Every `t(…)` in the sources under `root`. */
export function extractCodeMessages(root: string): Message[] {
  const files = globSync('**/*.ts', { cwd: root });
  return files.sort().flatMap((name) => {
    const text = readFileSync(path.join(root, name), 'utf8');
    if (!text.includes("/messages.js'")) return [];
    const source = ts.createSourceFile(name, text, ts.ScriptTarget.Latest);
    const messages: Message[] = [];
    const visitNode = (node: ts.Node): void => {
      if (ts.isCallExpression(node) && ts.isIdentifier(node.expression) && node.expression.text === 't') {
        const { line } = source.getLineAndCharacterOfPosition(node.getStart(source));
        messages.push({
          area: name.split(path.sep)[0]!,
          ...parseMessageCall(node, `${path.join(root, name)}:${line + 1}`),
        });
      }
      ts.forEachChild(node, visitNode);
    };
    visitNode(source);
    return messages;
  });
}

function parseMessageCall(
  { arguments: [message, values] }: ts.CallExpression,
  location: string,
): Omit<Message, 'area'> {
  try {
    if (!message || !ts.isStringLiteralLike(message)) throw new Error('a message must be one string, written out');
    if (!values) return { text: message.text, location };
    const names = listPlaceholders(message.text);
    const valueNames = ts.isObjectLiteralExpression(values)
      ? values.properties.map(({ name }) => (name && 'text' in name ? name.text : undefined)).sort()
      : undefined;
    if (String(valueNames) !== String(names))
      throw new Error(`the values must be written out as { ${names.join(', ')} }`);
    return { text: message.text, location, names };
  } catch (error) {
    throw new Error(`${location}: ${(error as Error).message}`, { cause: error });
  }
}

/** Returns the summaries and descriptions that `--help` prints. */
export function extractHelpMessages({ commands }: Interfaces.Manifest, pjson: Interfaces.PJSON): Message[] {
  const filterVisible = <Item extends HelpItem>(items: Record<string, Item> = {}): Item[] =>
    Object.values(items).filter(({ hidden }) => !hidden);
  const parts = filterVisible(commands)
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .flatMap((command) => [command, ...filterVisible(command.args), ...filterVisible(command.flags)]);
  const items: HelpItem[] = [{ description: pjson.description }, ...filterVisible(pjson.oclif.topics), ...parts];
  return items
    .flatMap(({ summary, description }) => [summary, description])
    .flatMap((text) => (text ? [{ text, area: 'help', location: 'help' }] : []));
}
