import coreExports from '@messageformat/core';
import compilerExports from '@messageformat/core/lib/compile-module.js';
import { build, type Plugin, type Metafile } from 'esbuild';
import type { Message } from './extract.ts';

// These modules assign to `module.exports`, but their declarations describe a `default` property.
const MessageFormat = coreExports as unknown as typeof coreExports.default;
const compileModule = compilerExports as unknown as typeof compilerExports.default;

/**
 * `#` prints a count as it is: Intl.NumberFormat would slow the start, and group the digits that scripts look for. */
const plainCounts: Plugin = {
  name: 'plain-counts',
  setup(build) {
    build.onResolve({ filter: /^@messageformat\/runtime$/ }, ({ path, namespace }) =>
      namespace === 'plain' ? undefined : { path, namespace: 'plain' },
    );
    build.onLoad({ filter: /./, namespace: 'plain' }, ({ path }) => ({
      contents: `export * from '${path}'; export const number = (locale, count, offset = 0) => String(count - offset);`,
      resolveDir: import.meta.dirname,
    }));
  },
};

/** Writes one language as a module: a function for each ICU message, and a string for each plain one that differs. */
export async function compileCatalog(
  locale: string,
  messages: Message[],
  catalog: Map<string, string>,
): Promise<Metafile> {
  const mapTranslations = (subset: Message[]): Record<string, string> =>
    Object.fromEntries(subset.map(({ text }) => [text, catalog.get(text) ?? text]));
  const plain = mapTranslations(messages.filter(({ text, names }) => !names && catalog.has(text)));
  const formatted = compileModule(new MessageFormat(locale), mapTranslations(messages.filter(({ names }) => names)));
  const contents = `${formatted.replace(/^export default/m, 'const formatted =')};
    module.exports = Object.assign(${JSON.stringify(plain)}, formatted);`;
  const { metafile } = await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    outfile: `dist/messages/${locale}.js`,
    bundle: true,
    format: 'cjs',
    minify: true,
    plugins: [plainCounts],
    metafile: true,
    logLevel: 'error',
  });
  return metafile;
}
