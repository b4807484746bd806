// Builds data/rest-names.json from a checkout of bitrix24/b24restdocs: node scripts/rest-names.ts CHECKOUT
import { execFileSync } from 'node:child_process';
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const [checkout, output = path.join(import.meta.dirname, '../data/rest-names.json')] = process.argv.slice(2);
if (!checkout) throw new Error('Name a checkout of https://github.com/bitrix24/b24restdocs.');

const NAME = /\b(?:[a-z]\w*(?:\.\w+)+|on[a-z]\w{4,})\b(?!\.?\*)/gi;
const CALLED = /(?:\/rest\/(?:api\/)?(?:[^\s/]+\/[^\s/]+\/)?|call(?:Method)?\(\s*['"])([a-z][\w.]*\w)/g;
const CALLED_IN_PHP = /CRest::call\(\s*['"]([\w.]+)['"]/g;
const LISTED = /^\|\| *\[([\w.]+)\]\([^)]*\.md[^)]*\) *\|/gm;
const DEPRECATION = /\{% note warning "deprecated(?: method| event)?" %\}([^]*?)\{% endnote %\}/i;

const normalizeName = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');

/** The method or event that a page is about. Its title has the name, or else its file is called after it. */
function findPageSubject(file: string, text: string): string | undefined {
  if (!/^> *(?:Scope|Who can)/m.test(text) && !/\/rest\//.test(text)) return undefined;
  const title = /^# (.*)/m.exec(text)?.[1] ?? '';
  const called = [...text.matchAll(CALLED)].map(([, name]) => name!);
  const quoted = [...text.matchAll(/`([\w.]+)`/g)].map(([, name]) => name!).filter((name) => name.match(NAME));
  const isFileName = (name: string): boolean => normalizeName(name) === normalizeName(path.basename(file, '.md'));
  const titled = (title.match(NAME) ?? []).filter((name) => !/^(?:BX24|BX)\.|^online$/i.test(name));
  const isOverview = path.basename(file) === 'index.md';
  return (
    titled.find((name) => called.includes(name) || isFileName(name)) ??
    (isOverview
      ? undefined
      : (titled.findLast((name) => quoted.includes(name) || isEvent(name)) ?? [...called, ...quoted].find(isFileName)))
  );
}

const isEvent = (name: string): boolean => /^on[^.]*$|\.on\./i.test(name);

const pages = ['api-reference', 'settings'].flatMap((directory) =>
  globSync('**/*.md', { cwd: path.join(checkout, directory) })
    .filter((file) => !file.includes('_include'))
    .sort()
    .map((file) => {
      const text = readFileSync(path.join(checkout, directory, file), 'utf8');
      return { file, text, name: findPageSubject(file, text) };
    }),
);
const subjects = pages.flatMap(({ name, text }) =>
  name && !/^bx/i.test(name) && (isEvent(name) || /\.|^[a-z]+$/.test(name)) ? [{ name, text }] : [],
);
const known = new Set(subjects.map(({ name }) => name.toLowerCase()));

/** By name: true for a current one, and for a deprecated one the names that replace it. */
const lists: Record<'methods' | 'events', Map<string, [string, true | string[]]>> = {
  methods: new Map(),
  events: new Map(),
};
for (const { name, text } of subjects) {
  const note = DEPRECATION.exec(text.split(/^## /m)[0]!)?.[1];
  const links = [...(note ?? '').matchAll(/\[`?([\w.*]+)`?\]\(/g)].map(([, link]) => link!);
  const replacements = links.filter((link) => link !== name && (known.has(link.toLowerCase()) || link.endsWith('.*')));
  const list = lists[isEvent(name) ? 'events' : 'methods'];
  // A name may have two pages, for two versions of the API; it is deprecated only if both say so.
  if (list.get(name.toLowerCase())?.[1] !== true)
    list.set(name.toLowerCase(), [name, note === undefined || replacements]);
}

// Some names have no page of their own, and are only called in examples or listed in an overview's table.
const scopes = new Set([...lists.methods.keys()].map((name) => name.split('.')[0]));
for (const { text } of pages) {
  for (const [, name = ''] of [...text.matchAll(LISTED), ...text.matchAll(CALLED_IN_PHP)]) {
    const list = lists[isEvent(name) ? 'events' : 'methods'];
    const isName = isEvent(name) || (name.includes('.') && scopes.has(name.split('.')[0]));
    if (isName && !list.has(name.toLowerCase())) list.set(name.toLowerCase(), [name, true]);
  }
}

const formatEntries = (list: (typeof lists)['methods']): string =>
  [...list.keys()]
    .sort()
    .map(
      (key) =>
        `    ${list
          .get(key)!
          .map((part) => JSON.stringify(part))
          .join(': ')}`,
    )
    .join(',\n');
const commit = execFileSync('git', ['-C', checkout, 'rev-parse', 'HEAD'], { encoding: 'utf8' }).trim();
const licence = readFileSync(path.join(checkout, 'LICENSE'), 'utf8');
writeFileSync(
  output,
  `{
  "version": 1,
  "source": "https://github.com/bitrix24/b24restdocs",
  "commit": "${commit}",
  "licence": ${JSON.stringify(licence)},
  "methods": {\n${formatEntries(lists.methods)}\n  },
  "events": {\n${formatEntries(lists.events)}\n  }
}\n`,
);
console.log(`${lists.methods.size} methods and ${lists.events.size} events at ${commit}`);
