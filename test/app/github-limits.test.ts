import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { formatAnnotations, type Annotation } from '../../src/output/github.js';
import { truncateMarkdown } from '../../src/output/truncate-markdown.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { createPhraseFileTree, createSkillFileTree } from '../support/skills.js';

const createAnnotations = (count: number, fields: Partial<Annotation>): Annotation[] =>
  Array.from({ length: count }, (_, index) => ({
    ...{ level: 'warning', title: 'lint', message: `message ${index}`, file: 'a.md', line: index + 1, column: 1 },
    ...fields,
  }));
const countMatches = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

test.each([
  [30, 30, 5, 5],
  [30, 2, 8, 2],
  [1, 30, 1, 9],
])('of %i lint warnings and %i misses, %i and %i are annotated', (lintCount, missCount, ...expected) => {
  const lint = [...createAnnotations(lintCount, {}), ...createAnnotations(12, { level: 'error' })];
  const log = formatAnnotations([lint, createAnnotations(missCount, { title: 'eval' })]).join('\n');
  const omittedCount = lintCount + missCount - 10 + 2;
  expect([/^::warning .*title=lint/gm, /^::warning .*title=eval/gm].map((it) => countMatches(log, it))).toEqual(
    expected,
  );
  expect(countMatches(log, /^::error /gm)).toBe(10);
  expect(log).toContain(`::notice title=bxshef::Annotations left out: ${omittedCount}.`);
  expect(countMatches(log, /^a\.md:\d+:1 /gm)).toBe(omittedCount);
});

test('a long message is truncated at a character boundary, and logged in full', () => {
  const message = '😀'.repeat(3000);
  const [command, ...rest] = formatAnnotations([createAnnotations(1, { message })]);
  expect(command!.split('::')[2]).toBe(`${'😀'.repeat(2047)}…`);
  expect(rest).toEqual([expect.stringContaining(message)]);
});

test('every section keeps a share of the size limit, and counts its omitted rows', () => {
  const formatSection = (title: string, rowCount: number) =>
    `## ${title}\n\n${`- ${title} строка\n`.repeat(rowCount)}\n`;
  const text = truncateMarkdown(formatSection('a', 5000) + formatSection('b', 3) + formatSection('c', 900), 4000);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(4000);
  const omittedCounts = text.match(/(?<=size limit: )[\d,]+/g)!.map((count) => Number(count.replaceAll(',', '')));
  const [a, b, c] = [/^- a/gm, /^- b/gm, /^- c/gm].map((pattern) => countMatches(text, pattern));
  expect([a! + omittedCounts[0]!, b, c! + omittedCounts[1]!]).toEqual([5000, 3, 900]);
  expect(Math.min(a!, c!)).toBeGreaterThan(90);
});

test("check's job summary fits 1 MiB with what the step already wrote, and keeps the sections after the misses", async () => {
  const misses = Array.from({ length: 800 }, (_, index) => ({
    input: `${'щ'.repeat(900)} ${index}`,
    expected: 'acme-a',
  }));
  const earlierText = `${'x'.repeat(300_000)}\n`;
  const cwd = createTestDirectory({
    ...createSkillFileTree('acme-a'),
    ...createPhraseFileTree('acme-a', misses),
    'summary.md': earlierText,
  });
  const file = path.join(cwd, 'summary.md');
  const args = ['check', '--format', 'github', '--provider', 'offline'];
  const { stdout } = await runCli(args, { cwd, env: { GITHUB_STEP_SUMMARY: file } });

  const summary = readFileSync(file, 'utf8');
  expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(1024 * 1024);
  expect(summary.slice(earlierText.length)).toMatch(/^# bxshef: failed[^]*Rows left out[^]*### Skills\n\n\|/);
  expect(countMatches(stdout, /^::warning /gm)).toBe(10);
  const markdown = await runCli(['eval', '--format', 'markdown', '--provider', 'offline'], { cwd });
  expect(markdown.stdout).toContain('Rows left out');
  expect(Buffer.byteLength(markdown.stdout)).toBeLessThan(1024 * 1024);
});
