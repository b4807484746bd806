import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../src/lint/rules/index.js';
import { ROOT } from '../support/files.js';

const readProjectFile = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');
const sections = readProjectFile('STANDARD.md').split(/^## /m).slice(1);

test('the standard has twelve numbered rules, each with a reason and two examples', () => {
  expect(sections.map((section) => parseInt(section))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
  for (const section of sections)
    expect(section).toMatch(/\*\*Why\.\*\*.+\*\*Good\.\*\*.+\*\*Bad\.\*\*.+\*\*Lint rules/s);
});

test('the standard names exactly the lint rules that check each of its rules', () => {
  const documentedPairs = sections.flatMap((section) =>
    [...section.split('**Lint rules.**')[1].matchAll(/`(.+?)`/g)].map(([, id]) => `${parseInt(section)} ${id}`),
  );
  expect(documentedPairs.sort()).toEqual(
    RULES.flatMap(({ id, standard }) => standard.map((rule) => `${rule} ${id}`)).sort(),
  );
});

test('docs/rules.md gives every rule with its severity and preset', () => {
  const rows = [...readProjectFile('docs/rules.md').matchAll(/^\| `([a-z-]+)` +\| (\w+) +\| (yes|no) +\|/gm)];
  expect(rows.map((row) => row.slice(1).join(' ')).sort()).toEqual(
    RULES.map(({ id, severity, spec }) => `${id} ${severity} ${spec ? 'yes' : 'no'}`).sort(),
  );
});
