import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Engine } from 'php-parser';
import { listPlaceholders, type Message } from './extract.ts';

/** The fields of php-parser's nodes that this file reads. `kind` determines which of them are present. */
interface PhpNode {
  kind: string;
  name: string;
  value: string;
  what: PhpNode;
  offset: PhpNode;
  arguments: PhpNode[];
  loc: { start: { line: number } };
}

/** The calls that take a message template, with its values as named arguments. */
const MESSAGE_CALL = /\bnew (Phrase|Refusal)\(|\b(Gaps|self)::(stop|note)\(/;

/** Returns the messages of the PHP under `root`: those of bx.php, and the practice kernel's names for its gaps. */
export function extractPhpMessages(root: string): Message[] {
  const parser = new Engine({ ast: { withPositions: true } });
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.php'));
  return files.sort().flatMap((name) => {
    const file = path.join(root, name);
    const source = readFileSync(file, 'utf8');
    if (!MESSAGE_CALL.test(source)) return [];
    return listNodes(parser.parseCode(source, file))
      .filter((node) => MESSAGE_CALL.test(formatCallee(node)))
      .flatMap((call) => parseMessageCall(call.arguments, `${file}:${call.loc.start.line}`));
  });
}

function listNodes(node: unknown): PhpNode[] {
  return node && typeof node === 'object' ? [node as PhpNode, ...Object.values(node).flatMap(listNodes)] : [];
}

function formatCallee({ kind, what }: PhpNode): string {
  if (kind === 'new') return `new ${what.name}(`;
  if (kind !== 'call' || what.kind !== 'staticlookup') return '';
  return `${what.what.kind === 'selfreference' ? 'self' : what.what.name}::${what.offset.name}(`;
}

function parseMessageCall([template, ...values]: PhpNode[], location: string): Message[] {
  if (!template) throw new Error(`${location}: the call has no message`);
  if (template.kind !== 'string') {
    // An interpolated name, such as `CUser::$method`, has nothing to translate.
    if (!listNodes(template).some(({ kind, value }) => kind === 'string' && value.includes(' '))) return [];
    throw new Error(`${location}: a message must be one string, with its values as named arguments`);
  }
  const names = listPlaceholders(template.value);
  const argumentNames = values.map(({ kind, name }) => kind === 'namedargument' && name).sort();
  if (String(argumentNames) !== String(names))
    throw new Error(`${location}: the values must be the named arguments ${names.join(', ')}`);
  return [{ text: template.value, area: 'portal', location, names: names.length > 0 ? names : undefined }];
}
