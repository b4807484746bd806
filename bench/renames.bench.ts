// Renames symbols that a library's skills mention, one at a time, and counts the renames that lint does not report.
// BXSHEF_BENCH_LIBRARY: a checkout with skills, instead of the example. BXSHEF_BENCH_LIBRARY_SKILLS: their directory.
// BXSHEF_BENCH_RENAMES: the sample size. BXSHEF_BENCH_SEED: the sample's seed.
// BXSHEF_BENCH_AT_ONCE: the number of symbols of one kind to rename for each run of lint, where a run is slow.
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { BIN, runProcess, type BenchmarkResult } from './support/measure.ts';
import { parsePackages, stripExternalMemberChains } from './support/packages.ts';
import { KINDS, SCRIPT, compileNamePattern, type SymbolKind } from './support/renamable.ts';

const EXAMPLE = path.resolve(import.meta.dirname, '../example');
const MAX_MISS_RATIO = 0.15;
const NOT_COPIED = /[\\/](?:\.git|node_modules|vendor)$/;
const NOT_SHIPPED =
  /(?:^|\/)(?:[\w-]*(?:example|demo|benchmark)[\w-]*|_*tests?_*|e2e|fixtures?|docs?|workbench)\/|\.(?:test|spec)[.-]/i;

interface Source {
  file: string;
  text: string;
}

interface LibrarySymbol {
  kind: SymbolKind;
  name: string;
}

interface Finding {
  file: string;
  line?: number;
  symbol?: string;
  message: string;
}

export async function runBenchmark(scratchDirectory: string): Promise<BenchmarkResult[]> {
  const {
    BXSHEF_BENCH_LIBRARY: realLibrary,
    BXSHEF_BENCH_RENAMES: count = '40',
    BXSHEF_BENCH_SEED: seed = '1',
  } = process.env;
  const library = path.resolve(realLibrary ?? path.join(EXAMPLE, 'lib'));
  const skillsDirectory = realLibrary ? process.env.BXSHEF_BENCH_LIBRARY_SKILLS : path.join(EXAMPLE, 'skills');
  const copy = path.join(scratchDirectory, 'library');
  copyLibrary(library, copy);
  mkdirSync(path.join(copy, '.git'));

  const sources = readSources(copy, (file) => KINDS.some(({ files }) => files.test(file)));
  const packages = parsePackages(readSources(copy, (file) => path.basename(file) === 'package.json'));
  const published = sources.filter(({ file }) => !SCRIPT.test(file) || packages.isPublished(file));
  const symbols = findMentionedSymbols(
    published,
    stripExternalMemberChains(extractSkillCode(skillsDirectory ?? copy), packages.names),
  );
  if (symbols.length === 0) throw new Error(`The skills mention nothing that ${library} declares.`);
  const computeSortKey = ({ kind, name }: LibrarySymbol): string =>
    createHash('sha256').update(`${seed} ${kind.label} ${name}`).digest('hex');
  const sample = symbols.sort((a, b) => computeSortKey(a).localeCompare(computeSortKey(b))).slice(0, Number(count));

  const directoryFlags = skillsDirectory ? ['--dir', path.resolve(skillsDirectory)] : [];
  const collectFindings = async (): Promise<string[]> => {
    const lint = [BIN, 'lint', '--preset', 'spec', '--format', 'json', '--code', copy, ...directoryFlags];
    const output: { findings: Finding[] } = JSON.parse(
      await runProcess(process.execPath, lint, { cwd: copy, statuses: [0, 1] }),
    );
    // A message's first sentence says what is wrong; suggestions and signatures may name anything.
    return output.findings.map(
      ({ file, line, symbol, message }) => `${file}:${line}\n${symbol} ${message.split('. ')[0]}`,
    );
  };
  const before = new Set(await collectFindings());
  const missed: LibrarySymbol[] = [];
  for (const batch of splitIntoBatches(sample, Number(process.env.BXSHEF_BENCH_AT_ONCE ?? '1'))) {
    const changed = renameSymbols(batch, sources, copy);
    const added = (await collectFindings()).filter((finding) => !before.has(finding));
    missed.push(...batch.filter((symbol) => !added.some((finding) => isFindingAbout(finding, symbol, batch))));
    for (const { file, text } of changed) writeFileSync(path.join(copy, file), text, 'latin1');
  }

  const byKind = KINDS.flatMap((kind) => {
    const listNames = (list: LibrarySymbol[]): string[] =>
      list.filter((symbol) => symbol.kind === kind).map(({ name }) => name);
    const [all, missedNames] = [listNames(sample), listNames(missed)];
    const misses = missedNames.length > 0 ? `, not ${missedNames.join(' ')}` : '';
    return all.length > 0 ? `${kind.label}: ${all.length - missedNames.length} of ${all.length}${misses}` : [];
  });
  const detail = `noticed ${sample.length - missed.length} of ${sample.length}. ${byKind.join('; ')}`;
  const label = `renames in ${realLibrary ? path.basename(library) : 'the example'} that lint misses`;
  return [{ label, ratio: missed.length / sample.length, target: MAX_MISS_RATIO, baseline: 'those tried', detail }];
}

/** Copies `library` and links its installed packages, without which values that pass through them have no type. */
function copyLibrary(library: string, copy: string): void {
  const shouldCopy = (from: string, to: string): boolean => {
    if (path.basename(from) === 'node_modules') symlinkSync(from, to, 'junction');
    return !NOT_COPIED.test(from);
  };
  cpSync(library, copy, { recursive: true, verbatimSymlinks: true, filter: shouldCopy });
}

function splitIntoBatches(symbols: LibrarySymbol[], size: number): LibrarySymbol[][] {
  return KINDS.flatMap((kind) => {
    const ofKind = symbols.filter((symbol) => symbol.kind === kind);
    return ofKind.flatMap((_, index) => (index % size === 0 ? [ofKind.slice(index, index + size)] : []));
  });
}

/**
 * Whether `finding` reports this symbol. A finding that names two renamed symbols counts only for the one that its
 * `symbol` field ends in.
 */
function isFindingAbout(finding: string, symbol: LibrarySymbol, batch: LibrarySymbol[]): boolean {
  const named = batch.filter(({ name }) => compileNamePattern(String.raw`\n.*\bNAME\b`, name).test(finding));
  return (
    named.includes(symbol) &&
    (named.length === 1 || compileNamePattern(String.raw`\n\S*\bNAME `, symbol.name).test(finding))
  );
}

/** Reads files as Latin-1, which round-trips the bytes of any encoding. */
function readSources(directory: string, isIncluded: (file: string) => boolean): Source[] {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(directory, path.join(entry.parentPath, entry.name)))
    .filter((file) => !file.split(path.sep).includes('node_modules') && isIncluded(file))
    .map((file) => ({ file, text: readFileSync(path.join(directory, file), 'latin1') }));
}

/** Returns the fenced code and code spans of every skill's Markdown, each starting on a new line, without comments. */
function extractSkillCode(directory: string): string {
  const pages = readSources(directory, (file) => file.endsWith('.md'));
  const skillDirectories = pages
    .filter(({ file }) => path.basename(file) === 'SKILL.md')
    .map(({ file }) => file.slice(0, -'SKILL.md'.length));
  return pages
    .filter(({ file }) => skillDirectories.some((skillDirectory) => file.startsWith(skillDirectory)))
    .flatMap(({ text }) => [...text.matchAll(/```\S*\n([^]*?)```|`([^`\n]+)`/g)])
    .map(([, fenced, span]) => (fenced ?? span!).replace(/(?<=^|\s)\/\/.*/gm, ''))
    .join('\n');
}

function findMentionedSymbols(sources: Source[], code: string): LibrarySymbol[] {
  const words = new Set(code.match(/\w+/g));
  return KINDS.flatMap((kind) => {
    const declaring = sources.filter(
      ({ file }) => (kind.declaredIn ?? kind.files).test(file) && !NOT_SHIPPED.test(file),
    );
    // Any class may have a `get` or a `name`, so such a word counts only where the skills name one that has it.
    const named = declaring.filter(({ file }) => words.has(path.parse(file).name));
    const isOfNamedFile = (name: string): boolean =>
      named.some(({ text }) => text.match(kind.declaration)?.includes(name));
    return [...new Set(declaring.flatMap(({ text }) => text.match(kind.declaration) ?? []))]
      .filter((name) => words.has(name.split(/\W/)[0]!) && compileNamePattern(kind.mention, name).test(code))
      .filter((name) => !kind.localDeclaration || !compileNamePattern(kind.localDeclaration, name).test(code))
      .filter((name) => !kind.isMember || /[A-Z_]/.test(name) || isOfNamedFile(name))
      .map((name) => ({ kind, name }));
  });
}

/**
 * Renames the symbols of `batch` and returns the original files. A new name shares nothing with the old one, so that
 * lint cannot find it by similar spelling.
 */
function renameSymbols(batch: LibrarySymbol[], sources: Source[], directory: string): Source[] {
  const changed = sources.filter(({ file, text }) =>
    batch.some(({ kind, name }) => kind.files.test(file) && text.includes(name)),
  );
  for (const { file, text } of changed) {
    let renamed = text;
    for (const [index, { kind, name }] of batch.entries()) {
      const newName = `${/^[A-Z]/.test(name) ? 'Quokka' : 'quokka'}${index || ''}`;
      renamed = renamed.replace(compileNamePattern(kind.use ?? String.raw`(?<![\w/-])NAME(?![\w/-])`, name), newName);
    }
    writeFileSync(path.join(directory, file), renamed, 'latin1');
  }
  return changed;
}
