import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { loadProject } from '../../src/core/project.js';
import { lintProject } from '../../src/lint/lint.js';
import { ROOT, createTestDirectory } from '../support/files.js';

// The example's declarations and mentions are found with regular expressions, independently of the code under test.
const EXAMPLE = path.join(ROOT, 'example');
const readExampleFiles = (directory: string, extension: string) =>
  readdirSync(path.join(EXAMPLE, directory), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith(extension))
    .map((file) => ({ file: `${directory}/${file}`, text: readFileSync(path.join(EXAMPLE, directory, file), 'utf8') }));
const skills = readExampleFiles('skills', '.md');

/** Returns `file:line` for each line that matches `pattern`, in the skills that name `className`. */
function findMatchingLines(className: string, pattern: RegExp) {
  return skills
    .filter(({ text }) => new RegExp(`${className.replaceAll('\\', '\\\\')}\\b`).test(text))
    .flatMap(({ file, text }) =>
      text.split('\n').flatMap((line, index) => (pattern.test(line) ? `${file}:${index + 1}` : [])),
    );
}

const mentionedSymbols = readExampleFiles('lib/acme.lib/lib', '.php')
  .flatMap(({ file, text }) => {
    const declaration = /^(?:final |abstract |readonly )*(?:class|interface|trait|enum) (\w+)/dm.exec(text)!;
    const shortName = declaration[1]!;
    const className = `${/^namespace (.+);/m.exec(text)![1]}\\${shortName}`;
    const createEdits = (offset: number, name: string, deleted: string) => ({
      file,
      text,
      deleted,
      renamed: `${text.slice(0, offset)}Other${text.slice(offset + name.length)}`,
    });
    const members = [
      ...text.matchAll(/^ {4}(?:\w+ )*(?:function|const|case) (?!__)(\w+)(?:[^{\n]*;$|[^]*?^ {4}\})/dgm),
    ];
    return [
      {
        symbol: className,
        lines: findMatchingLines(className, new RegExp(`${className.replaceAll('\\', '\\\\')}\\b`)),
        ...createEdits(declaration.indices![1]![0], shortName, '<?php\n'),
      },
      ...members.map((member) => ({
        symbol: `${className}::${member[1]}`,
        lines: findMatchingLines(
          className,
          new RegExp(`\\b${shortName}::${member[1]}\\b|(?:->|protected function )${member[1]}\\(`),
        ),
        ...createEdits(member.indices![1]![0], member[1]!, text.replace(member[0], '')),
      })),
    ];
  })
  .filter(({ lines }) => lines.length > 0);

test('the example mentions classes, methods, constants and cases', () => {
  expect(mentionedSymbols.length).toBeGreaterThan(25);
});

test.each(mentionedSymbols)('renaming or deleting $symbol is an error on each line that has it', async (entry) => {
  const cwd = createTestDirectory();
  for (const part of ['.bxshef.json', 'lib', 'skills'])
    cpSync(path.join(EXAMPLE, part), path.join(cwd, part), { recursive: true });
  const project = await loadProject(cwd, {});

  for (const text of [entry.renamed, entry.deleted]) {
    writeFileSync(path.join(cwd, entry.file), text);
    const { findings } = await lintProject(project, {});
    const errors = findings.filter(({ severity, symbol }) => severity === 'error' && symbol === entry.symbol);
    const lines = [...new Set(errors.map(({ file, line }) => `${file}:${line}`))];

    expect(lines.sort()).toEqual(entry.lines.toSorted());
  }
});
