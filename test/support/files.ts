import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

export const ROOT = path.resolve(import.meta.dirname, '../..');

export type FileTree = Record<string, string | Buffer>;

export function writeTree(directory: string, tree: FileTree) {
  for (const [name, content] of Object.entries(tree)) {
    mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    writeFileSync(path.join(directory, name), content);
  }
}

/** Creates a temp directory with the files of `tree`. It is removed when the test ends. */
export function createTestDirectory(tree: FileTree = {}) {
  const directory = realpathSync(mkdtempSync(path.join(tmpdir(), 'bxshef-test-')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  writeTree(directory, tree);
  return directory;
}

export function encodeInCodePage(encoding: string, text: string) {
  const codePage = new TextDecoder(encoding).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  return Buffer.from([...text].map((character) => codePage.indexOf(character)));
}

export const encodeWindows1251 = (text: string) => encodeInCodePage('windows-1251', text);
