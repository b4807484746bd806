// Lint with --code against a script that only reads the same files.
// BXSHEF_BENCH_CODE names a real source tree to use instead of the generated one, and BXSHEF_BENCH_SKILLS real skills.
import { appendFileSync, cpSync, globSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { BIN, measureMedianTimes, runProcess, type BenchmarkResult } from './support/measure.ts';
import { writeSkillSet, type NamedClass } from './support/skill-set.ts';

const GENERATED_FILES = 9400;
const SKILLS = 20;
const NAMED_CLASSES = 160;
const MEMORY_LIMIT_MB = 300;

const DATA_ROW = "    'zone' => 'Москва, стандартное время',\n";
const READ_FILES_SCRIPT = `
  const fs = require('node:fs');
  (function read(dir) {
    for (const entry of fs.readdirSync(dir, { withFileTypes: true })) {
      const file = dir + '/' + entry.name;
      if (entry.isDirectory()) ['.git', 'node_modules', 'vendor'].includes(entry.name) || read(file);
      else if (entry.isFile() && entry.name.endsWith('.php')) fs.readFileSync(file, 'utf8');
    }
  })(process.argv[1]);`;
const PRINT_PEAK_MEMORY = `data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))`;

export async function runBenchmark(scratchDirectory: string): Promise<BenchmarkResult[]> {
  const code = path.resolve(process.env.BXSHEF_BENCH_CODE || generateTree(path.join(scratchDirectory, 'code')));
  const files = readdirSync(code, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /^(?!.*\bvendor\/).*\.php$/.test(file),
  );
  const classes = sampleClasses(code, files);
  const unrelatedSkills = path.join(scratchDirectory, 'unrelated');
  const relatedSkills = path.join(scratchDirectory, 'related');
  if (process.env.BXSHEF_BENCH_SKILLS) cpSync(process.env.BXSHEF_BENCH_SKILLS, unrelatedSkills, { recursive: true });
  else writeSkillSet(unrelatedSkills, SKILLS);
  writeSkillSet(relatedSkills, SKILLS, classes);
  insertMissingClass(relatedSkills, `${classes[0]!.name}Missing`);

  const runLint = (skills: string, ...nodeFlags: string[]): Promise<string> =>
    runProcess(
      process.execPath,
      [...nodeFlags, BIN, 'lint', '--preset', 'spec', '--dir', skills, '--code', code, '--format', 'json'],
      { cwd: scratchDirectory, statuses: [0, 1] },
    );
  const output = (await runLint(relatedSkills, '--import', PRINT_PEAK_MEMORY)).trimEnd();
  const lastLineStart = output.lastIndexOf('\n');
  const megabytes = Number(output.slice(lastLineStart)) / 1024;
  const { symbols, findings }: { symbols: { checked: number }; findings: { symbol?: string }[] } = JSON.parse(
    output.slice(0, lastLineStart),
  );
  if (!findings.some(({ symbol }) => symbol?.endsWith('Missing')))
    throw new Error('Lint missed the planted class name.');

  const [readTime, unrelatedTime, relatedTime] = await measureMedianTimes(
    [
      () => runProcess(process.execPath, ['-e', READ_FILES_SCRIPT, code]),
      () => runLint(unrelatedSkills),
      () => runLint(relatedSkills),
    ],
    5,
  );
  const tree = `${files.length} ${process.env.BXSHEF_BENCH_CODE ? 'real' : 'generated'} files`;
  return [
    {
      label: `${readdirSync(unrelatedSkills).length} skills about another library, with --code on ${tree}`,
      ratio: unrelatedTime / readTime,
      target: 3.5,
      baseline: 'reading them',
      detail: `${unrelatedTime.toFixed(0)} ms against ${readTime.toFixed(0)} ms`,
    },
    {
      label: `${SKILLS} skills about ${classes.length} of those files' classes`,
      ratio: relatedTime / readTime,
      target: 4,
      baseline: 'reading them',
      detail: `${relatedTime.toFixed(0)} ms, ${symbols.checked} names checked`,
    },
    {
      label: 'its peak memory',
      ratio: megabytes / MEMORY_LIMIT_MB,
      target: 1,
      baseline: `${MEMORY_LIMIT_MB} MB`,
      detail: `${megabytes.toFixed(0)} MB`,
    },
  ];
}

/**
 * Generates a tree shaped like symfony/symfony: 77 MB in directories of five files, of which 53 MB are 2,000 non-ASCII
 * data files.
 */
function generateTree(directory: string): string {
  for (let number = 0; number < GENERATED_FILES; number++) {
    const segments = [`Part${number % 60}`, `Area${Math.floor(number / 300)}`];
    const methods = Array.from({ length: 1 + (number % 18) }, (_, index) => {
      return `
    /**
     * Returns the class name for a key, or the interface that it's registered under.
     */
    public function lookUp${index}(string $key, array $options = []): ?string
    {
        // An empty key isn't an error.
        return $options['class'] ?? sprintf("{$this->prefix}: %s", self::class, $key);
    }
`;
    });
    const parent = number % 4 === 0 ? '' : ` extends Service${number - (number % 4)}Base implements \\Countable`;
    const classDirectory = path.join(directory, ...segments);
    mkdirSync(classDirectory, { recursive: true });
    if (number % 9 >= 7) {
      writeFileSync(path.join(classDirectory, `locale${number}.php`), `<?php\n\nreturn [\n${DATA_ROW.repeat(480)}];\n`);
      continue;
    }
    writeFileSync(
      path.join(classDirectory, `Service${number}.php`),
      `<?php\n\nnamespace Bench\\${segments.join('\\')};\n\nuse Psr\\Log\\LoggerInterface;\n\n` +
        `class Service${number}${parent}\n{${methods.join('')}}\n`,
    );
  }
  return directory;
}

/** Returns classes sampled evenly from `files`, each with one of its methods. */
function sampleClasses(code: string, files: string[]): NamedClass[] {
  const candidates = files.filter((file) => !/tests?\/|fixtures|resources|locale\d/i.test(file)).sort();
  const step = Math.ceil(candidates.length / NAMED_CLASSES);
  const names = candidates
    .filter((_, index) => index % step === 0)
    .flatMap((file) => {
      const source = readFileSync(path.join(code, file), 'utf8');
      const [, namespace, name, method] =
        /^namespace (\S+);.*?^[a-z ]*class (\w+).*?public function (\w+)/ms.exec(source) ?? [];
      return method ? [{ name: `${namespace}\\${name}`, method }] : [];
    });
  if (names.length === 0) throw new Error(`There is no class with a namespace in ${code}.`);
  return names;
}

function insertMissingClass(skills: string, name: string): void {
  const [skillFile] = globSync('*/SKILL.md', { cwd: skills }).sort();
  appendFileSync(path.join(skills, skillFile!), `\nSee also \`${name}\`.\n`);
}
