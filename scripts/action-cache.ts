// Prints the Action's build directory and the cache key of that build. It runs before any dependency is installed.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');
const listEntries = (directory: string): string[] =>
  readdirSync(path.join(root, directory), { recursive: true, encoding: 'utf8' }).map((name) =>
    path.join(directory, name),
  );
const inputs = [
  ...['src', 'locales', 'scripts', 'stand'].flatMap(listEntries),
  'package.json',
  'package-lock.json',
].sort();

const digest = createHash('sha256');
for (const name of inputs) {
  const file = path.join(root, name);
  if (statSync(file).isFile()) digest.update(`${name}\0`).update(readFileSync(file));
}
console.log(`root=${root}`);
console.log(`key=bxshef-${process.platform}-${process.arch}-${process.version}-${digest.digest('hex')}`);
