import { t } from '../../../core/messages.js';
import { CannotCheckError } from '../../../core/errors.js';
import { toRecordOrEmpty } from '../../../core/records.js';
import { readStoredFile, writeStoredFile, type StoredFormat } from '../../../core/stored.js';
import type { SourceText } from '../../language.js';
import { readLibraryFile } from './declarations.js';
import { createEmptyShape, type ClassShape, type Member } from './shapes.js';
import { normalizePhpName } from '../syntax/names.js';
import { scanDeclarations } from './scan.js';

/** The names that a Bitrix portal declares, without any of its source. */
export interface NameIndex {
  /** Versions by module id. */
  modules: Record<string, string>;
  /** Such as `bitrix:news.list`. */
  components: string[];
  /** Event names by module id. Only names that occur as string literals are listed. */
  events: Record<string, string[]>;
  classes: IndexedClass[];
  functions: Member[];
  constants: string[];
  /** Maps an alias to its class, or to an empty string if the class is unknown. */
  aliases: Record<string, string>;
}

export type IndexedClass = Omit<ClassShape, 'origin' | 'members'> & { members: Record<string, Member> };

/**
 * Matches translations, tests, and files that an installer copies elsewhere. Under `lib`, such a directory is a
 * namespace.
 */
const NOT_API = /(?<!\/lib(?:\/.*)?)(?:^|\/)(?:lang|tests?|install\/[^/]+)\//;
const EVENT =
  /(?:new\s+[\w\\]*Event|GetModuleEvents|findEventHandlers)\s*\(\s*['"]([\w.]+)['"]\s*,\s*['"](\w+)['"]\s*[,)]/gi;
const MAKES_ALIASES = /class_alias|ClassAlias/;
const CLASS_IN_STRING = /(?<=['"])\\*\w+(?:\\+\w+)+(?=['"])/g;

const FORMAT: StoredFormat<NameIndex> & { compact: boolean } = {
  version: 1,
  compact: true,
  read: (fields) => (isNameIndex(fields) ? (fields as unknown as NameIndex) : undefined),
  damaged: (file) =>
    new CannotCheckError(
      t('{file} is not a name index, or is damaged.', { file }),
      t("Point --code at a directory with the library's source, or write the index again with `bxshef stand index`."),
    ),
};

/** Builds the name index of `sources`, whose paths are relative to the document root and use `/`. */
export async function buildNameIndex(
  sources: Iterable<SourceText> | AsyncIterable<SourceText>,
  { modules, components = [] }: Pick<NameIndex, 'modules'> & Partial<Pick<NameIndex, 'components'>>,
): Promise<NameIndex> {
  const index: NameIndex = { modules, components, events: {}, classes: [], functions: [], constants: [], aliases: {} };
  const events = new Map<string, Set<string>>();
  for await (const { path, text } of sources) {
    if (NOT_API.test(path)) continue;
    const { classes, functions, constants, aliases } = readLibraryFile(text);
    // A class that the scanner finds and the parser misses is indexed with unknown members.
    const unparsedClasses = scanDeclarations(Buffer.from(text))
      .classes.filter(({ name }) => !classes.some((shape) => shape.name === name))
      .map(({ name }) => ({ ...createEmptyShape(name, 'library', 'class'), open: true }));
    const fileNames = {
      classes: [...classes, ...unparsedClasses].map(toIndexedClass),
      functions: functions.map(redactDefaultValues),
      constants,
      // Aliases are often made in a loop over a table, so any class name in such a file may be one.
      aliases: [
        ...(MAKES_ALIASES.test(text) ? (text.match(CLASS_IN_STRING) ?? []) : []).map((name) => [
          normalizePhpName(name),
        ]),
        ...aliases,
      ],
      events: [...text.matchAll(EVENT)].map((match) => match.slice(1)),
    };
    // Clone the strings: a slice of `text` would keep all of it in memory.
    const copy = structuredClone(fileNames);
    index.classes.push(...copy.classes);
    index.functions.push(...copy.functions);
    index.constants.push(...copy.constants);
    for (const [alias = '', target] of copy.aliases) index.aliases[alias] ||= target ?? '';
    for (const [module = '', event = ''] of copy.events) events.getOrInsertComputed(module, () => new Set()).add(event);
  }
  index.events = Object.fromEntries([...events].map(([module, names]) => [module, [...names].sort()]));
  return { ...index, constants: [...new Set(index.constants)] };
}

export function writeNameIndex(file: string, index: NameIndex): void {
  writeStoredFile(file, FORMAT, index);
}

export function readNameIndex(file: string): NameIndex {
  return readStoredFile(file, FORMAT);
}

export function toClassShape(indexed: IndexedClass): ClassShape {
  return { ...indexed, origin: 'library', members: new Map(Object.entries(indexed.members)) };
}

function toIndexedClass({ origin, members, ...shape }: ClassShape): IndexedClass {
  return {
    ...shape,
    members: Object.fromEntries([...members].map(([key, member]) => [key, redactDefaultValues(member)])),
  };
}

/** Replaces each default parameter value with `…`, since it is source code and may be a secret. */
function redactDefaultValues(member: Member): Member {
  const parameters = member.parameters?.map((parameter) => ({ ...parameter, default: parameter.default && '…' }));
  return { ...member, parameters };
}

function isNameIndex({
  modules,
  components,
  events,
  classes,
  functions,
  constants,
  aliases,
}: Record<string, unknown>): boolean {
  const isString = (value: unknown): boolean => typeof value === 'string';
  const isList = (value: unknown, isItem = isString): boolean =>
    Array.isArray(value) && value.every((item) => isItem(item));
  const isRecordOf = (value: unknown, isItem = isString): boolean =>
    !!value && isList(Object.values(toRecordOrEmpty(value)), isItem);
  const isMember = (value: unknown): boolean => {
    const { name, type = [], parameters = [] } = toRecordOrEmpty(value);
    return (
      isString(name) && isList(type) && isList(parameters, (parameter) => isString(toRecordOrEmpty(parameter).name))
    );
  };
  const isClass = (value: unknown): boolean => {
    const { name, parent = '', interfaces, traits, mixins, members } = toRecordOrEmpty(value);
    return (
      isList([name, parent]) &&
      isList([interfaces, traits, mixins], (names) => isList(names)) &&
      isRecordOf(members, isMember)
    );
  };
  return (
    [modules, aliases].every((record) => isRecordOf(record)) &&
    [components, constants].every((list) => isList(list)) &&
    isRecordOf(events, (names) => isList(names)) &&
    isList(classes, isClass) &&
    isList(functions, isMember)
  );
}
