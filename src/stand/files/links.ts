import path from 'node:path';
import { getFollowedLink, isLink } from './entries.js';
import type { Files } from './files.js';

const MAX_LINK_DEPTH = 8;
const MAX_RESOLVED_ENTRIES = 200_000;

/**
 * Replaces the copies that were read through symlinks with those symlinks. `skipped` names the entries that could not
 * be followed, such as a link into a mounted directory; they are restored from `start`.
 */
export function restoreLinks(files: Files, start: Files, skipped: readonly string[]): Files {
  const restored = new Map([...files].map((entry) => getFollowedLink(entry[1]) ?? entry));
  for (const name of skipped) {
    const content = start.get(name);
    if (content && isLink(content)) restored.set(name, content);
  }
  return restored;
}

/** Returns `files` with symlinks replaced by their targets. A dangling or circular link stays a link entry. */
export function followLinks(files: Files): Files {
  let resolved = files;
  for (let depth = 0; depth < MAX_LINK_DEPTH && resolved.size < MAX_RESOLVED_ENTRIES; depth++) {
    const links = [...resolved].filter(([, content]) => isLink(content));
    if (links.length === 0) break;
    const regularFiles = [...resolved].filter(([, content]) => !isLink(content));
    const next = new Map(resolved);
    for (const [name, link] of links) {
      const target = path.posix.join(path.posix.dirname(name), link.toString());
      const content = resolved.get(target);
      const targetEntries = content
        ? [[target, content] as const]
        : regularFiles.filter(([filePath]) => filePath.startsWith(`${target}/`));
      if (targetEntries.length === 0 || (content && isLink(content)) || next.size > MAX_RESOLVED_ENTRIES) continue;
      next.delete(name);
      for (const [source, bytes] of targetEntries) next.set(name + source.slice(target.length), bytes);
    }
    resolved = next;
  }
  return resolved;
}
