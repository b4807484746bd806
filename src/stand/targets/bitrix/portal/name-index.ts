import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { decodeText } from '../../../../core/decode.js';
import { CannotCheckError } from '../../../../core/errors.js';
import { t } from '../../../../core/messages.js';
import { resolvePackagePath, isDirectory } from '../../../../core/paths.js';
import type { Project } from '../../../../core/project.js';
import type { SourceText } from '../../../../symbols/language.js';
import { buildNameIndex, writeNameIndex } from '../../../../symbols/php/declarations/name-index.js';
import { startPortal } from './backends/start.js';
import type { Portal } from './portal.js';

export interface PortalIndexOptions {
  project: Project;
  portal?: string;
  out: string;
  signal?: AbortSignal;
}

export interface PortalIndexSummary {
  portal: string;
  file: string;
  /** Versions by module id. */
  modules: Record<string, string>;
  classes: number;
  functions: number;
  components: number;
  events: number;
}

/** One output line of stand/sources.php. */
type SourceRecord =
  | { type: 'module'; id: string; version: string }
  | { type: 'component'; name: string }
  | { type: 'source'; path: string; base64: string }
  | { type: 'end'; problem?: string };

/** Writes an index of the names that a portal's code declares to `out`. The portal is not modified. */
export async function indexPortal({
  project,
  portal: portalFlag,
  out,
  signal,
}: PortalIndexOptions): Promise<PortalIndexSummary> {
  if (!portalFlag && !project.config.stand?.portal) {
    throw new CannotCheckError(
      t("No portal is named, and the practice portal has too few of Bitrix's names to check skills against."),
      t('Name your own: --portal docker:CONTAINER or --portal local:DOCROOT.'),
    );
  }
  // Reading a whole portal takes minutes, so `out` is validated first.
  const file = path.resolve(project.cwd, out);
  if (isDirectory(file))
    throw new CannotCheckError(t('Cannot write {file}: it is a directory.', { file }), t('Give --out a file name.'));
  const directory = path.dirname(file);
  if (!isDirectory(directory))
    throw new CannotCheckError(t('{directory} is not a directory.', { directory }), t('Create it, or change --out.'));
  const portal = await startPortal(project, portalFlag, false);
  try {
    const modules: Record<string, string> = {};
    const components = new Set<string>();
    async function* readSources(): AsyncGenerator<SourceText> {
      for await (const record of readSourceRecords(portal, signal)) {
        if (record.type === 'module') modules[record.id] = record.version;
        if (record.type === 'component') components.add(record.name);
        if (record.type === 'source')
          yield { path: record.path, text: decodeText(Buffer.from(record.base64, 'base64')).text };
      }
    }
    const nameIndex = await buildNameIndex(readSources(), { modules: {} });
    writeNameIndex(file, { ...nameIndex, modules, components: [...components].sort() });
    const counts = { classes: nameIndex.classes.length, functions: nameIndex.functions.length };
    const eventCount = Object.values(nameIndex.events).flat().length;
    return { portal: portal.name, file, modules, ...counts, components: components.size, events: eventCount };
  } finally {
    await portal.close();
  }
}

/** Yields the records of stand/sources.php. Throws unless the portal was read completely. */
async function* readSourceRecords(portal: Portal, signal?: AbortSignal): AsyncGenerator<SourceRecord> {
  const script = readFileSync(resolvePackagePath('stand/sources.php'), 'utf8').replace(/^<\?php/, '');
  const reader = await portal.startPhp(['-d', 'display_errors=stderr', '-r', script, '--', portal.root]);
  const lines = createInterface({ input: reader.stdout, signal });
  // A process that never started closes no stream.
  reader.stdout.once('close', () => lines.close());
  let problem: string | undefined;
  try {
    for await (const text of lines) {
      if (!/^\{"type":.*\}$/.test(text)) continue;
      const record = JSON.parse(text) as SourceRecord;
      if (record.type !== 'end') yield record;
      else if (record.problem === undefined) return;
      else problem = record.problem;
    }
    signal?.throwIfAborted();
    throw new CannotCheckError(
      t('Cannot read the portal {portal}: {problem}.', {
        portal: portal.name,
        problem: problem ?? ((await reader.exited).trim() || t('PHP ended early')),
      }),
      t("Check the document root, and that the portal's user may read it (for Docker, stand.docker.root and .user)."),
    );
  } finally {
    reader.kill();
  }
}
