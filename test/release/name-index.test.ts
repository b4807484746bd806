import { expect, test } from 'vitest';
import { createTestDirectory } from '../support/files.js';
import { describeReleasesWith, defineFixture } from './releases.js';
import { packFixture, unpackFixture, createWorkspace } from './workspace.js';

const PORTAL = {
  'bitrix/modules/main/include/prolog_before.php': '<?php\n',
  'bitrix/modules/main/classes/general/version.php': '<?php define("SM_VERSION", "25.100.0");',
  'bitrix/modules/main/tools.php': '<?php function LocalRedirect($url, $skipCheck = false) {}',
  'bitrix/modules/crm/install/version.php': `<?php $arModuleVersion = ['VERSION' => '25.0.1'];`,
  'bitrix/modules/crm/lib/entity.php': `<?php namespace Bitrix\\Crm;
    abstract class Entity { const TYPE = 1; function getId(): int {} }`,
  'bitrix/modules/crm/lib/deal.php': `<?php namespace Bitrix\\Crm;
    class Deal extends Entity { static function add(array $fields): Deal { new \\Bitrix\\Main\\Event('crm', 'OnDealAdd'); } }`,
  'bitrix/components/bitrix/news.list/component.php': '',
};

const formatSkill = (code: string) =>
  `---\nname: deals\ndescription: Adds deals. Use when a deal is needed.\n---\n\n\`\`\`php\n${code}\n\`\`\`\n`;

defineFixture('name-index', async () => {
  const workspace = createWorkspace({});
  await workspace.json('stand index', ['stand', 'index', '--portal', `local:${createTestDirectory(PORTAL)}`]);
  return packFixture(workspace);
});

describeReleasesWith('name-index', (release) => {
  async function lintSnippet(label: string, code: string, expectedStatus: number) {
    const workspace = unpackFixture(release, 'name-index');
    workspace.write({ 'skills/deals/SKILL.md': formatSkill(code) });
    return workspace.json(label, 'lint --preset spec --code bitrix-names.json', expectedStatus);
  }

  test('a name index resolves classes, inherited members and functions', async () => {
    const code = `\\Bitrix\\Crm\\Deal::add([])->getId();\necho \\Bitrix\\Crm\\Deal::TYPE;\nLocalRedirect('/');`;
    const { findings, symbols } = await lintSnippet('lint, index', code, 0);
    expect(findings).toEqual([]);
    expect(symbols.checked).toBeGreaterThanOrEqual(3);
  });

  test('its signatures, components and events are checked', async () => {
    const code = [
      '\\Bitrix\\Crm\\Deal::ad([]);',
      '\\Bitrix\\Crm\\Deal::add();',
      `$APPLICATION->IncludeComponent('bitrix:news.lsit', '', []);`,
      `AddEventHandler('crm', 'OnDaelAdd', 'handle');`,
    ].join('\n');
    const { findings } = await lintSnippet('lint, index findings', code, 1);
    expect(findings.map(({ rule, line }) => ({ rule, line }))).toEqual([
      { rule: 'unknown-member', line: 7 },
      { rule: 'call-signature', line: 8 },
      { rule: 'unknown-bitrix-name', line: 9 },
      { rule: 'unknown-bitrix-name', line: 10 },
    ]);
  });
});
