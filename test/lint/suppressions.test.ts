import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { lintFileTree, createSkillFileTree } from '../support/skills.js';

test.each([
  ['$1 <!-- bxshef-disable-line -->\n$1', [9]],
  ['<!-- bxshef-disable-next-line argument-placeholder -- meant -->\n\n$1\n$1', [11]],
  ['<!-- bxshef-disable-next-line links -->\n$1', [9]],
  ['<!-- bxshef-disable-next-block -->\n```\n$1\n\n$1\n```\n$1', [14]],
  ['$1\n<!-- bxshef-disable links, argument-placeholder -->\n$1\n<!-- bxshef-enable -->\n$1', [8, 12]],
  ['<!-- bxshef-disable argument-placeholder -->\n<!-- bxshef-enable links -->\n$1', []],
  ['$1\n\n<!-- bxshef-disable-file argument-placeholder -->', []],
  ['`<!-- bxshef-disable -->`\n$1', [9]],
  ['```\n<!-- bxshef-disable -->\n```\n$1', [11]],
])('%j reports findings only on lines %j', async (body, lines) => {
  expect(await lintFileTree(createSkillFileTree('acme-a', { body }))).toEqual(
    lines.map((line) => `warning argument-placeholder ${line}:1`),
  );
});

test('a comment in the body can suppress a finding in the frontmatter', async () => {
  const parts = { fields: 'version: "1"\n', body: '<!-- bxshef-disable-file unknown-field -->' };
  expect(await lintFileTree(createSkillFileTree('acme-a', parts))).toEqual([]);
});

test.each(['<!-- bxshef-ignore -->', '<!-- bxshef-disable-line linsk -->'])(
  '%s is reported as invalid',
  async (body) => {
    expect(await lintFileTree(createSkillFileTree('acme-a', { body }))).toEqual(['warning silence-comment 8:1']);
  },
);

test('for any order of comments, exactly the lines between a disable and the next enable are suppressed', async () => {
  const line = fc.constantFrom(
    '$1',
    '',
    '<!-- bxshef-disable -->',
    '<!-- bxshef-disable argument-placeholder -->',
    '<!-- bxshef-enable -->',
  );
  await fc.assert(
    fc.property(fc.array(line), async (lines) => {
      const isSuppressed = (index: number) =>
        lines
          .slice(0, index)
          .findLast((text) => text.startsWith('<'))
          ?.includes('disable');
      const expected = lines.flatMap((text, index) =>
        text === '$1' && !isSuppressed(index) ? `warning argument-placeholder ${index + 8}:1` : [],
      );
      expect(await lintFileTree(createSkillFileTree('acme-a', { body: lines.join('\n') }))).toEqual(expected);
    }),
    { seed: 1 },
  );
});
