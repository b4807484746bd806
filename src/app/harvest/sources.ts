import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { readVariable } from '../../core/environment.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import type { Project } from '../../core/project.js';
import { readTextFile } from '../../core/text-file.js';
import type { UserRequest } from '../../eval/harvest.js';
import { resolveReadEndpoint } from '../../feedback/client/endpoint.js';
import { fetchTickets } from '../../feedback/client/http.js';
import { isRunDirectory, resolveOutputDirectory, readRun, readRuns } from '../../stand/results/store.js';
import { convertTicketToRequest, parseRequestsFile, extractRunRequests } from './requests.js';

const MAX_TRANSCRIPT_BYTES = 256 * 1024 * 1024;
const SKIPPED_DIRECTORIES = ['node_modules', 'vendor', '.git'];

export interface HarvestSources {
  paths: string[];
  /** Whether to read the receiver's tickets. */
  tickets?: boolean;
  /** Whether to read the project's stand results. */
  stand?: boolean;
}

/**
 * Returns the requests of all `sources`, newest first within each. If none is specified, reads those that the project
 * has.
 */
export async function collectRequests(
  project: Project,
  sources: HarvestSources,
  onNotice: (text: string) => void,
): Promise<UserRequest[]> {
  const hasExplicitSource = sources.paths.length > 0 || sources.tickets || sources.stand;
  const runs = !hasExplicitSource || sources.stand ? readRuns(resolveOutputDirectory(project)) : [];
  if (sources.stand && runs.length === 0) {
    throw new CannotCheckError(
      t('The stand has no results here.'),
      t('Specify their directory, or run bxshef stand run.'),
    );
  }
  const shouldFetchTickets = hasExplicitSource
    ? sources.tickets
    : readVariable(project.env, 'FEEDBACK_READ_TOKEN') !== undefined;
  if (!hasExplicitSource && !shouldFetchTickets && runs.length === 0)
    throw new CannotCheckError(t('There is nothing to harvest.'), getSourceAdvice());
  const pathRequests = sources.paths.flatMap((sourcePath) =>
    readRequests(path.resolve(project.cwd, sourcePath), project.cwd, onNotice),
  );
  const { tickets = [], unreadable = 0 } = shouldFetchTickets
    ? await fetchTickets(resolveReadEndpoint(project), {})
    : {};
  if (unreadable > 0)
    onNotice(
      t('Left out {count, plural, one {# entry} other {# entries}} that held no ticket.', { count: unreadable }),
    );
  return [
    ...pathRequests,
    ...tickets.toReversed().map(convertTicketToRequest),
    ...runs.toReversed().flatMap(extractRunRequests),
  ];
}

function readRequests(entryPath: string, cwd: string, onNotice: (text: string) => void): UserRequest[] {
  const name = formatRelativePath(cwd, entryPath);
  const stats = statSync(entryPath, { throwIfNoEntry: false });
  if (!stats) throw new CannotCheckError(t('{name} does not exist.', { name }), t('Check the path.'));
  const items = stats.isDirectory() ? listSourcePaths(entryPath) : [entryPath];
  const requestLists = sortNewestFirst(items).map((item) => {
    try {
      if (isRunDirectory(item)) return extractRunRequests(readRun(item));
      return parseRequestsFile(item, readTextFile(item, MAX_TRANSCRIPT_BYTES).text);
    } catch (error) {
      if (item === entryPath || !(error instanceof CannotCheckError)) throw error;
      onNotice(t('Skipped. {cause}', { cause: error.message }));
      return undefined;
    }
  });
  if (requestLists.some(Boolean)) return requestLists.flatMap((requests) => requests ?? []);
  throw new CannotCheckError(t('{name} holds no transcript, ticket or run of the stand.', { name }), getSourceAdvice());
}

function getSourceAdvice(): string {
  return t("Specify an agent's transcripts, a directory of tickets or the stand's results; see docs/phrases.md.");
}

/**
 * Lists the JSON files and run directories under `directory`. A run is not descended into, because only its results
 * tell which transcripts had skills.
 */
function listSourcePaths(directory: string): string[] {
  if (isRunDirectory(directory)) return [directory];
  return readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const entryPath = path.join(directory, entry.name);
    if (entry.isDirectory()) return SKIPPED_DIRECTORIES.includes(entry.name) ? [] : listSourcePaths(entryPath);
    return /\.jsonl?$/i.test(entry.name) ? [entryPath] : [];
  });
}

function sortNewestFirst(items: string[]): string[] {
  const times = new Map(items.map((item) => [item, statSync(item, { throwIfNoEntry: false })?.mtimeMs ?? 0]));
  return items.sort((a, b) => times.get(b)! - times.get(a)!);
}
