import { expect, test } from 'vitest';
import { createModuleTree, prefixTree, createHandlerCode } from '../../support/bitrix-modules.js';
import { canRunSuite } from '../../support/system.js';
import { getAnswersById, createExampleProject } from '../../support/stand.js';

const id = 'acme.my_module';
const FORM = `<?php require $_SERVER['DOCUMENT_ROOT'] . '/bitrix/header.php';
  if ($_SERVER['REQUEST_METHOD'] === 'POST' && check_bitrix_sessid()) echo 'saved ', $_POST['имя'];`;
const TASKS = `> Put the code in local/modules/${id}. The task:

## forms. Forms and files
Start: \`start\`
Phrase: Add a form.
- [ ] saves <!-- check: post /local/modules/${id}/form.php "имя=Иван Петров" equals "saved Иван Петров" -->
- [ ] saves for a guest <!-- check: отправить /local/modules/${id}/form.php имя=a as guest prints saved -->
- [ ] wrong <!-- check: post /local/modules/${id}/form.php имя=a prints "saved b" -->
- [ ] kept <!-- check: unchanged lib/kept.php --> <!-- check: не-изменён install -->
- [ ] edited <!-- check: unchanged lib/*.php -->
- [ ] misspelt <!-- check: unchanged lib/kpet.php -->
- [ ] a stock page <!-- check: page /bitrix/admin/user_edit.php -->
- [ ] its own page <!-- check: page /bitrix/admin/acme_my_module_list.php -->
- [ ] by a rule <!-- check: page /acme/7/?b=8 equals "7 8" -->

## static. A handler that cannot be called
Phrase: Add a handler.

## page. A handler that breaks pages
Phrase: Add a handler.

## gap. A handler that needs CRM
Phrase: Add a handler.

## own. A file of its own name
Phrase: Add a page.
`;
const createHandlerModule = (event: string, method: string) =>
  createModuleTree({ id, ...createHandlerCode(event), files: { 'include.php': `<?php class Handlers { ${method} }` } });
const RULE = `['CONDITION' => '#^/acme/(\\d+)/#', 'RULE' => 'a=$1', 'PATH' => '/local/modules/${id}/routed.php']`;
const urlRuleInstaller = {
  install: `Bitrix\\Main\\UrlRewriter::add('s1', ${RULE});`,
  uninstall: `Bitrix\\Main\\UrlRewriter::delete('s1', ['PATH' => '/local/modules/${id}/routed.php']);`,
};
const toolFileInstaller = {
  install: `touch("$root/bitrix/tools/${id}.php");`,
  uninstall: `unlink("$root/bitrix/tools/${id}.php");`,
};

test.runIf(canRunSuite('practice'))(
  'checks submit forms, compare files with the start, and exercise pages and event handlers',
  async () => {
    const { report } = createExampleProject({
      'TASKS.md': TASKS,
      ...prefixTree(
        'start',
        createModuleTree({ id, ...urlRuleInstaller, files: { 'lib/kept.php': '<?php', 'lib/edited.php': '<?php' } }),
      ),
      ...prefixTree('solutions/forms', {
        'form.php': FORM,
        'routed.php': '<?= "$_GET[a] $_GET[b]";',
        'lib/edited.php': '<?php // new',
      }),
      ...prefixTree('solutions/static', createHandlerModule('OnAfterUserAdd', 'function run() {}')),
      ...prefixTree('solutions/page', createHandlerModule('OnEpilog', 'static function run() { boom(); }')),
      ...prefixTree('solutions/gap', createHandlerModule('OnEpilog', 'static function run() { new CCrmDeal(); }')),
      ...prefixTree('solutions/own', createModuleTree({ id, ...toolFileInstaller })),
    });
    const { attempts } = await report('run --solver reference');
    const [forms, ...others] = attempts;
    expect(getAnswersById(forms)).toMatchObject({
      ...{ 1: 'yes', 2: 'yes', 3: 'no', 4: 'yes', 5: 'no', 6: 'unverified', 7: 'unverified', 8: 'no', 9: 'yes' },
      G3: 'yes',
    });
    expect(others.map(({ items }) => items.find((item) => item.id === 'G2'))).toMatchObject([
      { answer: 'no', evidence: expect.stringMatching(/include\.php:1\): the method is not static/) },
      { answer: 'no', evidence: expect.stringMatching(/a public page fails: .*include\.php:1$/) },
      {
        answer: 'unverified',
        evidence: expect.stringMatching(/CCrmDeal \(.*include\.php:1\)\. Check it on a licensed/),
      },
      { answer: 'no', evidence: `CORE-TOUCHED bitrix/tools/${id}.php` },
    ]);
  },
);
