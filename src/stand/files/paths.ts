/** Returns the ancestor directories of the relative `path`, outermost first. */
export function listParentPaths(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

export function trimSlashes(path: string): string {
  return path.replace(/^(\.?\/)+|\/+$/g, '');
}
