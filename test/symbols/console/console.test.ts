import { expect, test } from 'vitest';
import { findDrifts, formatCodeBlock } from '../../support/symbols.js';

const r = String.raw;
const buildCommandClass = (body: string, parent = r`\Illuminate\Console\Command`, attribute = '') =>
  `<?php\nnamespace Kit;\n${attribute}\nclass C extends ${parent}\n{\n    ${body}\n}`;
const SYMFONY = r`\Symfony\Component\Console\Command\Command`;
const KIT = {
  'Prune.php': buildCommandClass("protected $signature = 'kit:prune {queue?}\n {--d|days= : How old}';"),
  'Run.php': buildCommandClass(
    "function configure() { $this->addOption('limit', 'l'); }",
    SYMFONY,
    "#[AsCommand(name: 'kit:run', aliases: ['kit:go'])]",
  ),
  'Stop.php': buildCommandClass("function configure() { $this->setName('kit:stop'); }", 'Base'),
  'Base.php': buildCommandClass("function configure() { $this->addOption('grace'); }", SYMFONY),
  'Make.php': buildCommandClass("protected $name = 'make:kit';", r`\Illuminate\Console\GeneratorCommand`),
  'Provider.php': "<?php $app->register('kit:custom');",
  'tests/Fake.php': buildCommandClass("protected $signature = 'kit:fake';"),
};

test.each([
  ['php artisan kit:prune mail --days=7 --no-interaction -vv --env=testing', []],
  ['bin/console kit:go --limit 5 | grep --count a # --old', []],
  ['php bitrix/bitrix.php kit:stop --grace && php artisan kit:custom && php artisan make:kit --force', []],
  ['php artisan migrate --force; php artisan make:model A; php artisan kit:<name>; php artisan kit:prune "a --b"', []],
  ['php artisan kit:prune $(date --iso) --dayz=1', [' kit:prune --dayz']],
  ['Run php artisan kit:prune and then git push --tags.\nRun php artisan kit:prune, then ls --all', []],
  ['php artisan kit:clean\nsail artisan kit:fake', ['? kit:clean', '? kit:fake']],
  ['php artisan make:job A; php artisan make:kit-job A', ['? make:kit-job']],
  ['php artisan kit:prune \\\n  --older-than=7', [' kit:prune --older-than']],
  ['bin/console kit:run --limt=1', [' kit:run --limt']],
  ['bin/console kit:stop --hard', ['? kit:stop --hard']],
  ["Artisan::call('kit:prune', ['--day' => now()]); $this->artisan('kit:purge');", [' kit:prune --day', '? kit:purge']],
  ["protected $signature = 'kit:mine';\nphp artisan kit:mine", []],
])('%s', async (code, drifts) => {
  expect(await findDrifts(formatCodeBlock(code, 'text'), KIT)).toEqual(
    drifts.map((drift) => `unknown-command${drift}`),
  );
});

test('treats a bare name in prose as a command only if its line mentions running one', async () => {
  expect(await findDrifts('Run `kit:clean` nightly.\n\nThe cache key is `kit:jobs`.', KIT)).toEqual([
    'unknown-command? kit:clean',
  ]);
});
