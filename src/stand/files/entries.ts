/**
 * The attributes of an entry of `Files`. They are keyed by its content buffer, so they survive every merge and filter
 * of a file map, and stay out of the digests that stored runs hold.
 */

export type LinkEntry = readonly [name: string, link: Buffer];

const links = new WeakSet<Buffer>();
const executables = new WeakSet<Buffer>();
const followedLinks = new WeakMap<Buffer, LinkEntry>();

/** As in git, the content of a symlink is its target. */
export function createLink(relativeTarget: string): Buffer {
  const content = Buffer.from(relativeTarget);
  links.add(content);
  return content;
}

export function isLink(content: Buffer): boolean {
  return links.has(content);
}

export function markExecutable(content: Buffer): void {
  executables.add(content);
}

export function isExecutable(content: Buffer): boolean {
  return executables.has(content);
}

export function markReadThroughLink(content: Buffer, link: LinkEntry): void {
  followedLinks.set(content, link);
}

/** The symlink that was followed to read `content`, if any. */
export function getFollowedLink(content: Buffer): LinkEntry | undefined {
  return followedLinks.get(content);
}
