import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Metafile } from 'esbuild';

/** Returns the licence of every package that has code in the bundle. */
export function formatBundledLicences({ inputs }: Pick<Metafile, 'inputs'>): string {
  const packageDirectories = Object.keys(inputs).flatMap(
    (file) => /^[^:]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
  const notices = [...new Set(packageDirectories)].sort().map((directory) => {
    const { name, version, license } = JSON.parse(readFileSync(path.join(directory, 'package.json'), 'utf8'));
    const texts = readdirSync(directory)
      .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
      .map((file) => readFileSync(path.join(directory, file), 'utf8').trim());
    return [`${name} ${version}${license ? ` (${license})` : ''}`, ...texts].join('\n\n');
  });
  return `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
