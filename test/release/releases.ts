import { existsSync, globSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, test } from 'vitest';
import { ROOT } from '../support/files.js';

const FIXTURES = path.join(import.meta.dirname, 'fixtures');

/** The built copy of bxshef that the tests run. */
export const PACKAGE = path.resolve(process.env.RELEASE_PACKAGE ?? ROOT);
/** The name of the fixture directory in which to record that copy. */
export const RECORDING = process.env.RELEASE_RECORD;

export const RELEASES = RECORDING ? [RECORDING] : readdirSync(FIXTURES);

export const readPackageFile = (file: string) => readFileSync(path.join(PACKAGE, file), 'utf8');
export const readPackageFiles = (directory: string, extension: string) =>
  globSync(`${directory}/**/*${extension}`, { cwd: PACKAGE }).map(readPackageFile);

const MAX_UNCOMPRESSED_LENGTH = 100_000;
const getFixturePath = (release: string, name: string) => path.join(FIXTURES, release, `${name}.json`);

export const isRecorded = (release: string, name: string) =>
  [getFixturePath(release, name), `${getFixturePath(release, name)}.gz`].some(existsSync);

export function readFixture(release: string, name: string) {
  const file = getFixturePath(release, name);
  return JSON.parse(String(existsSync(file) ? readFileSync(file) : gunzipSync(readFileSync(`${file}.gz`))));
}

export function writeFixture(release: string, name: string, value: unknown) {
  const [file, text] = [getFixturePath(release, name), `${JSON.stringify(value, null, 1)}\n`];
  mkdirSync(path.dirname(file), { recursive: true });
  if (text.length > MAX_UNCOMPRESSED_LENGTH) writeFileSync(`${file}.gz`, gzipSync(text));
  else writeFileSync(file, text);
}

/**
 * Defines how the fixture `name` is created. `createFixture` runs only while a release is recorded, and never
 * overwrites an existing fixture.
 */
export function defineFixture(name: string, createFixture: () => unknown) {
  if (!RECORDING || isRecorded(RECORDING, name)) return;
  test(`record ${name}`, { timeout: 900_000 }, async ({ expect }) => {
    const fixture = await createFixture();
    const lines = JSON.stringify(fixture, null, 1).split('\n');
    const machinePaths = [PACKAGE, ROOT, process.execPath, 'bxshef-test-'];
    expect(lines.filter((line) => machinePaths.some((machinePath) => line.includes(machinePath)))).toEqual([]);
    writeFixture(RECORDING, name, fixture);
  });
}

export const describeEachRelease = (tests: (release: string) => void) => describe.each(RELEASES)('release %s', tests);

/** For a format that not every release had: runs `tests` for the releases that recorded the fixture `name`. */
export function describeReleasesWith(name: string, tests: (release: string) => void) {
  const releases = RELEASES.filter((release) => RECORDING || isRecorded(release, name));
  describe.each(releases)('release %s', tests);
}
