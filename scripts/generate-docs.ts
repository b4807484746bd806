// Writes the files that are derived from the code. With --check, fails if one of them is out of date.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import type { Command, Interfaces } from '@oclif/core';
import type * as JsonSchemaModule from '../src/core/config/json-schema.ts';

process.chdir(`${import.meta.dirname}/..`);

/** The order of the manual. A name with a colon at its end stands for the rest of that topic. */
const ORDER = [
  'lint',
  'eval',
  'eval:',
  'check',
  'stand:run',
  'stand:verify',
  'stand:',
  'climb:init',
  'climb:try',
  'climb:run',
  'climb:',
];

const filterVisible = <Item extends { hidden?: boolean }>(items: Record<string, Item>): Item[] =>
  Object.values(items).filter(({ hidden }) => !hidden);

const escapeCell = (text: string = ''): string =>
  text
    .replace(/\s+/g, ' ')
    .replace(/[\\|*]/g, '\\$&')
    .replaceAll('<', '&lt;');

function formatFlagRow(flag: Command.Flag.Cached): string {
  const value = flag.type === 'boolean' ? '' : ` ${flag.helpValue ?? flag.options?.join('\\|') ?? 'VALUE'}`;
  const notes = [
    flag.summary,
    flag.description,
    flag.required && 'Required',
    flag.default !== undefined && flag.default !== false && `Default: ${flag.default}`,
  ];
  const sentences = notes.flatMap((note) => note || []).map((note) => note.replace(/\.$/, ''));
  return `| \`--${flag.type === 'boolean' && flag.allowNo ? '[no-]' : ''}${flag.name}${value}\`${flag.type === 'option' && flag.multiple ? '…' : ''} | ${escapeCell(sentences.join('. '))} |`;
}

function formatTitle(id: string, args: Command.Cached['args']): string {
  const usage = filterVisible(args).map(({ name, required }) => (required ? name : `[${name}]`).toUpperCase());
  return [...id.split(':'), ...usage].join(' ');
}

/**
 * Formats one command. `linksByRow` maps each flag row so far to the command that described it, so that a shared flag
 * is described once.
 */
function formatCommandSection(
  { id, summary, description, args, flags }: Command.Cached,
  linksByRow: Map<string, string>,
): string {
  const title = formatTitle(id, args);
  const rows = filterVisible(args).map((arg) => `| \`${arg.name.toUpperCase()}\` | ${escapeCell(arg.description)} |`);
  const sharedFlagsByLink = new Map<string, string[]>();
  for (const flag of filterVisible(flags)) {
    const row = formatFlagRow(flag);
    const link = linksByRow.get(row);
    // Each command describes its own `--format`, even if the text is the same.
    if (link && flag.name !== 'format') {
      sharedFlagsByLink.getOrInsert(link, []).push(`\`--${flag.name}\``);
    } else {
      const anchor = title.replace(/[[\]]/g, '').replaceAll(' ', '-').toLowerCase();
      linksByRow.set(row, `[${id.replace(':', ' ')}](#${anchor})`);
      rows.push(row);
    }
  }
  const sentences = [summary, description].filter(Boolean).map((text) => escapeCell(text).replace(/\.?$/, '.'));
  return [
    `## ${title}`,
    sentences.join(' '),
    rows.length > 0 && ['| Argument or flag | Meaning |', '| --- | --- |', ...rows].join('\n'),
    [...sharedFlagsByLink].map(([link, names]) => `As in ${link}: ${names.join(', ')}.`).join(' '),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function formatCommandsPage(): string {
  const { commands }: Interfaces.Manifest = JSON.parse(readFileSync('oclif.manifest.json', 'utf8'));
  const getSortKey = ({ id }: Command.Cached): string => {
    const rank = ORDER.findIndex((first) => id === first || (first.endsWith(':') && id.startsWith(first)));
    return `${String(rank < 0 ? ORDER.length : rank).padStart(2)}${id}`;
  };
  const linksByRow = new Map<string, string>();
  const sections = filterVisible(commands)
    .sort((a, b) => (getSortKey(a) < getSortKey(b) ? -1 : 1))
    .map((command) => formatCommandSection(command, linksByRow));
  const lead = 'What `bxshef COMMAND --help` says, with a shared flag described once. `npm run docs` writes this page.';
  return `${['# Commands', lead, ...sections].join('\n\n')}\n`;
}

async function buildConfigSchema(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: ['src/core/config/json-schema.ts'],
    bundle: true,
    platform: 'node',
    format: 'esm',
    write: false,
  });
  const { formatConfigJsonSchema }: typeof JsonSchemaModule = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0]!.contents).toString('base64')}`
  );
  return formatConfigJsonSchema();
}

const generated = { 'docs/commands.md': formatCommandsPage(), 'bxshef.schema.json': await buildConfigSchema() };
for (const [file, text] of Object.entries(generated)) {
  if (existsSync(file) && readFileSync(file, 'utf8') === text) continue;
  if (process.argv.includes('--check')) {
    console.error(`${file} is out of date. Run: npm run docs`);
    process.exitCode = 1;
  } else {
    writeFileSync(file, text);
  }
}
