import { spawnSync } from 'node:child_process';
import { copyFileSync, globSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Plugin, settings } from '@oclif/core';
import { build, transform, type CommonOptions } from 'esbuild';
import { formatBundledLicences } from './licences.ts';
import { findCatalogProblems, readCatalog, updateCatalog } from './messages/catalog.ts';
import { compileCatalog } from './messages/compile.ts';
import { extractCodeMessages, extractHelpMessages } from './messages/extract.ts';
import { extractPhpMessages } from './messages/extract-php.ts';
import { trimOclif } from './trim-oclif.ts';

process.chdir(`${import.meta.dirname}/..`);
for (const output of ['dist', 'oclif.manifest.json']) rmSync(output, { recursive: true, force: true });

const COMMON_OPTIONS: CommonOptions = {
  platform: 'node',
  target: 'node26',
  minifyWhitespace: true,
  logLevel: 'warning',
};
const commands = globSync('**/*.ts', { cwd: 'src/commands' })
  .sort()
  .map((file) => ({ in: `src/commands/${file}`, out: `commands/${file.slice(0, -'.ts'.length)}` }));

const { metafile, outputFiles } = await build({
  ...COMMON_OPTIONS,
  entryPoints: [
    { in: 'src/cli/main.ts', out: 'main' },
    { in: 'src/cli/help.ts', out: 'help' },
    { in: 'src/api/index.ts', out: 'api' },
    ...commands,
  ],
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  mainFields: ['module', 'main'],
  minifySyntax: true,
  // Optional dependencies. The packages that require them work without them.
  external: ['typescript', 'source-map-support', 'cpu-features', '*.node'],
  metafile: true,
  write: false,
  plugins: [trimOclif],
});

// esbuild splits only ES modules, and Node starts CommonJS much sooner.
await Promise.all(
  outputFiles.map(async (file) => {
    const { code } = await transform(file.contents, {
      ...COMMON_OPTIONS,
      format: 'cjs',
      logLevel: 'error',
      logOverride: { 'empty-import-meta': 'error' },
      supported: { 'dynamic-import': false },
      define: { 'import.meta.dirname': '__dirname', 'import.meta.filename': '__filename' },
      banner: '"use strict";',
    });
    mkdirSync(path.dirname(file.path), { recursive: true });
    writeFileSync(file.path, code);
  }),
);
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
copyFileSync('src/api/contract.d.ts', 'dist/api.d.ts');

// With a manifest, oclif loads only the command that was asked for.
settings.enableAutoTranspile = false;
const plugin = new Plugin({ root: process.cwd(), type: 'core', ignoreManifest: true, errorOnManifestCreate: true });
await plugin.load();

const messages = [
  ...extractCodeMessages('src'),
  ...extractPhpMessages('stand'),
  ...extractHelpMessages(plugin.manifest, plugin.pjson),
];
const english = await compileCatalog('en', messages, new Map());
for (const locale of readdirSync('locales')) {
  if (process.argv.includes('--update-messages')) updateCatalog(`locales/${locale}`, messages);
  const catalog = readCatalog(`locales/${locale}`);
  const problems = findCatalogProblems(locale, catalog, messages);
  if (problems.length > 0) {
    console.error([...problems, 'npm run messages adds what is missing to locales/, for you to fill in.'].join('\n'));
    process.exit(1);
  }
  await compileCatalog(locale, messages, catalog);
}

writeFileSync('dist/LICENSES.txt', formatBundledLicences({ inputs: { ...metafile.inputs, ...english.inputs } }));
writeFileSync('oclif.manifest.json', JSON.stringify(plugin.manifest));

// Runs lint once to save the bytecode that later runs load.
const warmUpScript = `const cache = require('./bin/code-cache.js');
cache.useCodeCache();
process.on('exit', cache.saveCodeCache);
require('./dist/main.js').main(['lint', '--dir', 'example/skills', '--code', 'example/lib/acme.lib']);`;
spawnSync(process.execPath, ['--input-type=commonjs', '-e', warmUpScript], { stdio: 'ignore', env: {} });
