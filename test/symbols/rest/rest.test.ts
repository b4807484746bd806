import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, createTestDirectory } from '../../support/files.js';
import { lintDirectory, createSkillFileTree } from '../../support/skills.js';
import { findDrifts, formatCodeBlock } from '../../support/symbols.js';

test.each([
  ["CRest::call('crm.item.add'); CRest::call('CRM.Item.Get'); BX24.callMethod('profile')", []],
  ["CRest::call('crm.item.ad')", ['crm.item.ad']],
  ["BX24.callMethod('krm.item.add')", ['krm.item.add']],
  ['curl https://a.bitrix24.ru/rest/1/abc/crm.item.lst.json?id=1', ['crm.item.lst']],
  ["$b24.actions.v2.call.make({ method: 'tasks.task.gett' })", ['tasks.task.gett']],
  ["CRest::callBatch(['a' => 'user.gett?ID=1']); b24.batch([['crm.item.lst', {}]])", ['user.gett', 'crm.item.lst']],
  ["CRest::call('event.bind', ['event' => 'ONCRMDEALADD']); BX24.callBind('OnTaskAd')", ['OnTaskAd']],
  ["CRest::call('event.bind', ['event' => 'ONCRMDEALCREATE'])", ['ONCRMDEALCREATE']],
  ["CRest::call('crm.' . $type . '.add'); CRest::call(\"crm.{$type}.add\"); CRest::call('my.method')", []],
  ["// Bitrix24\n$app->call('db.seed'); rpc({ method: 'eth.call' }); $e = ['event' => 'OnAfterUserAdd'];", []],
  ["rpc({ method: 'user.login' })", []],
  ["// OnRestServiceBuildDescription\nCRest::call('acme.report.get')", []],
  ["// Wrong\nCRest::call('crm.item.create')", []],
])('%s', async (code, unknownNames) => {
  expect(await findDrifts(formatCodeBlock(code, 'text'))).toEqual(
    unknownNames.map((name) => `unknown-rest-name? ${name}`),
  );
});

test('needs no --code, suggests a name, and gives the replacement of a deprecated one', async () => {
  const body = `${formatCodeBlock("CRest::call('crm.item.ad');\nCRest::call('crm.deal.add');", 'text')}\n\`crm.deal.list\`, \`crm.deal.edit\``;
  const { findings, symbols } = await lintDirectory(createTestDirectory(createSkillFileTree('acme-a', { body })));
  expect(findings).toMatchObject([
    { rule: 'unknown-rest-name', severity: 'warning', suggestions: expect.arrayContaining(['crm.item.add']) },
    { rule: 'deprecated-rest-name', severity: 'warning', suggestions: ['crm.item.add'] },
  ]);
  expect(symbols).toMatchObject({ checked: 3, skipped: [{ symbol: 'crm.deal.edit' }] });
});

test('rest-names.ts extracts names, deprecations and the commit from the documentation', () => {
  const buildPage = (title: string, extraText = '') => `# ${title}\n\n> Scope: crm\n\n${extraText}\n## Parameters\n`;
  const docs = createTestDirectory({
    LICENSE: 'MIT',
    'settings/index.md': '# Settings',
    'api-reference/index.md': '|| [a.listed](./x.md) | Text ||',
    'api-reference/a-new.md': buildPage('Add a thing a.new'),
    'api-reference/a-old.md': buildPage(
      'The a.old method',
      '{% note warning "DEPRECATED" %}Use [a.new](a-new.md).{% endnote %}',
    ),
    'api-reference/on-thing-add.md': buildPage('Event onThingAdd'),
  });
  const runGit = (...args: string[]) => execFileSync('git', ['-C', docs, ...args], { encoding: 'utf8' }).trim();
  runGit('init', '-q');
  runGit('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-q', '--allow-empty', '-m', 'Start');
  const output = path.join(docs, 'names.json');
  execFileSync(process.execPath, [path.join(ROOT, 'scripts/rest-names.ts'), docs, output]);
  const { commit, methods, events } = JSON.parse(readFileSync(output, 'utf8'));
  expect({ commit, methods, events }).toEqual({
    commit: runGit('rev-parse', 'HEAD'),
    methods: { 'a.listed': true, 'a.new': true, 'a.old': ['a.new'] },
    events: { onThingAdd: true },
  });
});
