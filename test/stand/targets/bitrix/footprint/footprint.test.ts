import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { diffSnapshots } from '../../../../../src/stand/targets/bitrix/footprint/diff.js';
import { FootprintRules } from '../../../../../src/stand/targets/bitrix/footprint/rules.js';
import { describeRemainingDifferences, planUndo } from '../../../../../src/stand/targets/bitrix/footprint/undo.js';
import { readModuleId } from '../../../../../src/stand/targets/bitrix/modules/identify.js';
import {
  findBitrixLibraries,
  selectLibrariesForModule,
} from '../../../../../src/stand/targets/bitrix/modules/libraries.js';
import { encodeWindows1251, createTestDirectory } from '../../../../support/files.js';
import { createModuleTree, prefixTree } from '../../../../support/bitrix-modules.js';

function createSnapshotWithRows(name: string, rows) {
  const columns = Object.keys(rows[0] ?? { ID: 0, NAME: 0, MODULE_ID: 0 }).map((column) => ({
    name: column,
    type: column === 'ID' ? 'int' : 'text',
    key: column === 'ID',
  }));
  return { since: 0, directories: new Map(), tables: new Map([[name, { name, columns, rows }]]) };
}

describe('rows in a footprint', () => {
  it('ignores a new ID and run time, and detects a duplicated entry', () => {
    const createAgentRow = (ID: string, NEXT_EXEC: string) => ({ ID, NAME: 'a();', MODULE_ID: 'acme.demo', NEXT_EXEC });
    const before = createSnapshotWithRows('b_agent', [createAgentRow('1', 'today')]);
    expect(diffSnapshots(before, createSnapshotWithRows('b_agent', [createAgentRow('7', 'tomorrow')]))).toEqual([]);
    expect(
      diffSnapshots(
        before,
        createSnapshotWithRows('b_agent', [createAgentRow('1', 'today'), createAgentRow('2', 'today')]),
      ),
    ).toMatchObject([{ kind: 'agent', name: 'a();', change: 'added', module: 'acme.demo' }]);
  });

  it.each([
    ['b_iblock', { IBLOCK_TYPE_ID: 'news', CODE: null, NAME: 'Новости' }, 'iblock', 'news:Новости'],
    ['b_hlblock_entity', { NAME: 'Prices' }, 'hlblock', 'Prices'],
    ['b_crm_dynamic_type', { CODE: '', TITLE: 'Заявки' }, 'smart', 'Заявки'],
    ['b_event_type', { EVENT_NAME: 'ACME_SENT', LID: 'ru' }, 'mail-event', 'ACME_SENT@ru'],
  ])('names a row of %s', (table, row, kind, name) => {
    const after = createSnapshotWithRows(table, [row]);
    const before = { ...after, tables: new Map([[table, { ...after.tables.get(table), rows: [] }]]) };
    expect(diffSnapshots(before, after)).toMatchObject([{ kind, name }]);
  });

  it('plans edits that restore any set of rows from any other', async () => {
    const row = fc.record({
      ID: fc.constantFrom('1', '2', '3'),
      NAME: fc.constantFrom('a', 'b', null),
      MODULE_ID: fc.constant('m'),
    });
    const rows = fc.uniqueArray(row, { selector: ({ ID }) => ID });
    const property = fc.property(rows, rows, (expectedRows, currentRows) => {
      const target = createSnapshotWithRows('b_agent', expectedRows);
      let table = currentRows;
      for (const edit of planUndo(target, createSnapshotWithRows('b_agent', currentRows), () => false)) {
        const otherRows = table.filter(({ ID }) => ID !== edit.row.ID);
        if (edit.do === 'insert-row') expect(otherRows, 'the key is free').toEqual(table);
        table = edit.do === 'insert-row' ? [...table, edit.row] : otherRows;
      }
      expect(new Set(table)).toEqual(new Set(expectedRows));
      expect(describeRemainingDifferences(target, createSnapshotWithRows('b_agent', table), () => false)).toEqual([]);
    });
    await fc.assert(property, { seed: 6 });
  });
});

it('reports a changed core file even at a path where adding one is allowed', () => {
  const createFileChange = (name: string, change: string) => ({ kind: 'file', name, change });
  const footprint = [
    createFileChange('var/a', 'added'),
    createFileChange('var/b', 'deleted'),
    createFileChange('bitrix/tmp/c', 'added'),
    createFileChange('local/d', 'changed'),
  ];
  expect(new FootprintRules({ temporary: ['/var/'] }).listTouchedCoreFiles(footprint, 'acme.demo')).toEqual([
    'var/b',
    'bitrix/tmp/c',
  ]);
});

describe('reading modules', () => {
  it.each([
    `<?\r\n/* class old_name extends CModule */\r\nClass Acme_Demo extends \\CModule {} // модуль`,
    `<?php $url = 'http://x'; abstract class base_module extends CModule {} final class acme_demo extends base_module {}`,
    `<?php class Helper_Error extends Exception {} class acme_demo\n  extends CModule {}`,
  ])('derives the id from the class in %j', (source) => {
    expect(readModuleId(createTestDirectory({ 'install/index.php': encodeWindows1251(source) }))).toBe('acme.demo');
  });

  it('orders mutually dependent libraries by their installers, and excludes those that depend on the module', () => {
    const code = createTestDirectory({
      ...prefixTree('a', createModuleTree({ id: 'acme.top', install: `new \\Acme\\Base\\Setup();` })),
      ...prefixTree(
        'b/local/modules',
        createModuleTree({ id: 'acme.base', files: { 'include.php': `<?php f('acme.top');` } }),
      ),
      ...prefixTree('c', createModuleTree({ id: 'acme.apart' })),
    });
    const libraries = findBitrixLibraries([code]);
    const listIds = (list) => list.map(({ id }) => id);
    expect(listIds(libraries)).toEqual(['acme.apart', 'acme.base', 'acme.top']);
    expect(listIds(selectLibrariesForModule('acme.base', libraries[1].dir, libraries))).toEqual(['acme.apart']);
  });
});
