import { describe, expect, test } from 'vitest';
import { openLibrary } from '../../src/symbols/languages.js';
import { createTestDirectory } from '../support/files.js';
import { createDocument, formatCodeBlock, writePortalIndex } from '../support/symbols.js';

const r = String.raw;
const PHP = {
  fence: 'php',
  file: 'job.php',
  uses: (name: string) => `<?php use Kit\\${name};`,
  symbolOf: (name: string) => `Kit\\${name}`,
  untellable: r`<?php use Other\Thing;`,
};

/** Each library declares `Queue`, and has no `Queeu`. */
const LANGUAGES = [
  { name: 'PHP', ...PHP, code: () => createTestDirectory({ 'Queue.php': '<?php namespace Kit; class Queue {}' }) },
  {
    name: 'an index of names',
    ...PHP,
    uses: (name: string) => `<?php use Kit\\Jobs\\${name};`,
    symbolOf: (name: string) => `Kit\\Jobs\\${name}`,
    code: () =>
      writePortalIndex({ 'local/modules/kit.jobs/lib/queue.php': r`<?php namespace Kit\Jobs; class Queue {}` }),
  },
  {
    name: 'TypeScript',
    fence: 'ts',
    file: 'job.ts',
    uses: (name: string) => `import { ${name} } from 'kit';`,
    symbolOf: (name: string) => name,
    untellable: "import { Thing } from 'kit/all';",
    code: () =>
      createTestDirectory({
        'package.json': '{"name": "kit", "exports": {".": "./index.ts", "./all": "./all.ts"}}',
        'index.ts': 'export class Queue {}',
        'all.ts': "export * from 'other';",
      }),
  },
];

describe.each(LANGUAGES)(
  '$name',
  ({ fence, file, uses: formatImport, symbolOf: formatSymbol, untellable: uncheckableSource, code: createLibrary }) => {
    const checkAsSkill = async (source: string, language = fence) => {
      const document = createDocument(`# Очередь\n\n${formatCodeBlock(source, language)}`);
      const mentions = await openLibrary([await createLibrary()]).findMentionsInSkills([[document]]);
      return { text: document.file.text, mentions: mentions.get(document) ?? [] };
    };
    const checkAsFile = async (text: string, path = file) => {
      const source = { path, text };
      return {
        text,
        mentions: (await openLibrary([await createLibrary()]).findMentionsInFiles([source])).get(source) ?? [],
      };
    };

    describe.each([
      ['a skill', checkAsSkill],
      ['a file', checkAsFile],
    ])('in %s', (_, checkSource) => {
      test('finds what the library declares', async () => {
        expect((await checkSource(formatImport('Queue'))).mentions).toMatchObject([
          { status: 'found', symbol: formatSymbol('Queue') },
        ]);
      });

      test('reports a missing name as proven drift, with its offset and the nearest suggestion', async () => {
        const { text, mentions } = await checkSource(formatImport('Queeu'));
        const symbol = formatSymbol('Queeu');
        expect(mentions).toMatchObject([
          {
            status: 'drift',
            proven: true,
            symbol,
            offset: text.indexOf(symbol),
            message: expect.stringContaining('Queeu'),
            suggestions: [formatSymbol('Queue')],
          },
        ]);
      });

      test('gives the reason for an unchecked name', async () => {
        expect((await checkSource(uncheckableSource)).mentions).toMatchObject([
          { status: 'unchecked', cause: 'outside-code', reason: expect.stringMatching(/other/i) },
        ]);
      });

      test('checks truncated code', async () => {
        const { mentions } = await checkSource(`${formatImport('Queeu')}\nif (a(1, [`);
        expect(mentions.filter(({ status }) => status === 'drift')).toMatchObject([{ symbol: formatSymbol('Queeu') }]);
      });
    });

    test('ignores a file in another language', async () => {
      expect((await checkAsFile(formatImport('Queeu'), 'job.py')).mentions).toEqual([]);
    });
  },
);
