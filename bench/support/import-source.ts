import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const ROOT = path.resolve(import.meta.dirname, '../..');

/**
 * Bundles `files`, which are relative to the repository's root, and returns all their exports. The CLI's bundle exports
 * only commands, and Node cannot run `src` by type stripping.
 */
export async function importSource<Exports>(...files: [string, ...string[]]): Promise<Exports> {
  const outfile = path.join(ROOT, '.cache/bench', `${path.parse(files[0]).name}.js`);
  const contents = files.map((file) => `export * from './${file}';`).join('');
  await build({
    stdin: { contents, resolveDir: ROOT },
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  return import(pathToFileURL(outfile).href);
}
