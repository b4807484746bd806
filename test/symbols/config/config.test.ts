import { expect, test } from 'vitest';
import { findDrifts, formatCodeBlock } from '../../support/symbols.js';

const KIT = {
  'config/kit.php': `<?php return [
    'max_attempts' => env('KIT_ATTEMPTS', 3),
    'retry' => ['delay' => 1, 'backoff' => null],
    'stores' => ['redis' => ['host' => 'a']],
    'headers' => [],
  ];`,
  'src/Provider.php': "<?php config('kit.hidden');",
  'demo-app/config/database.php': "<?php return ['default' => 1];",
  'src/Configuration.php': `<?php (new TreeBuilder('kit'))->getRootNode()->children()
    ->scalarNode('cache_dir')->end()
    ->arrayNode('retry')->children()->integerNode('delay')->end()->end()->end()
    ->arrayNode('buses')->useAttributeAsKey('name')->arrayPrototype()->children()->scalarNode('dsn')->end()->end()->end()->end()
    ->variableNode('extra')->end();`,
  'kit.core/default_option.php': "<?php $kit_core_default_option = ['api_url' => ''];",
  'kit.core/.settings.php': "<?php return ['services' => ['value' => []]];",
  'kit.core/options.php': "<?php Option::set('kit.core', 'token', $token);",
};
const formatLaravelExample = (code: string) => `In \`config/kit.php\`:\n\n${formatCodeBlock(code)}`;
const formatSymfonyExample = (code: string) => formatCodeBlock(`# config/packages/kit.yaml\n${code}`, 'yaml');

test.each([
  ["`config('kit.retry.delay')`, `config('kit.stores.mine.a')`, `config('kit.hidden')`, `config('database.a')`", []],
  ["`config('kit.retry.pause')`, `Config::get('kit.limit', 1)`", ['kit.retry.pause', 'kit.limit']],
  [formatLaravelExample("'retry_limit' => 5,"), ['kit.retry_limit']],
  [formatLaravelExample("'delay' => 5,\n// ...\n'jitter' => 1"), ['kit.retry.jitter']],
  [formatLaravelExample("'mine' => ['host' => 'b'],"), []],
  [
    formatLaravelExample("<?php\nreturn ['headers' => ['X' => 1], 'retry' => ['dealy' => 1], 'delay' => 1];"),
    ['kit.retry.dealy', 'kit.delay'],
  ],
  [formatLaravelExample(`${'/'.repeat(120)}\nreturn ['limit' => 1];`), ['kit.limit']],
  [formatCodeBlock("// config/kit.php\nreturn ['limit' => 1];"), ['kit.limit']],
  [formatLaravelExample("// config/services.php\nreturn ['limit' => 1];"), []],
  [formatSymfonyExample('kit:\n  cache-dir: a\n  extra: {a: 1}\n  buses:\n    mine: {dsn: a}\nframework:\n  a: 1'), []],
  [
    formatSymfonyExample('kit:\n  retry:\n    pause: 1\n  buses:\n    mine: {url: a}'),
    ['kit.retry.pause', 'kit.buses.mine.url'],
  ],
  ["`Option::get('kit.core', 'api_url')`, `Option::get('kit.core', 'token')`, `Option::get('main', 'a')`", []],
  ["`Option::get('kit.core', 'api_uri')`", ['kit.core.api_uri']],
  ["`Option::set('kit.core', 'mine', 1)`, `Option::get('kit.core', 'mine')`", []],
  ["`Configuration::getInstance('kit.core')->get('servises')`", ['kit.core.servises']],
])('%j', async (text, keys) => {
  const drifts = (await findDrifts(text, KIT)).filter((drift) => drift.includes('config-key'));
  expect(drifts).toEqual(keys.map((key) => `unknown-config-key? ${key}`));
});

test('does not accept a key that only the Symfony extension reads as a Laravel key', async () => {
  const code = {
    ...KIT,
    'src/Manager.php': "<?php $config['timeout'];",
    'src/KitExtension.php':
      "<?php\nuse Symfony\\Component\\DependencyInjection\\ContainerBuilder;\n$config['cache_dir'];",
  };
  expect(await findDrifts(formatLaravelExample("return ['timeout' => 1, 'cache_dir' => 'a'];"), code)).toEqual([
    'unknown-config-key? kit.cache_dir',
  ]);
});
