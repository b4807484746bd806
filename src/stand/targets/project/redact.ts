import { chmodSync, closeSync, fchmodSync, openSync, readdirSync, readSync, statSync, writeSync } from 'node:fs';
import path from 'node:path';
import { unescape } from 'node:querystring';
import { formatRelativePath } from '../../../core/paths.js';
import type { Files } from '../../files/files.js';
import { listStrings, parseManifest } from '../../files/packages.js';

const SECRET_NAME = /TOKEN|SECRET|PASS|PWD|AUTH|CREDENTIAL|KEY|(^|_)PAT($|_)/i;
const RANDOM_VALUE = /^(?=.*\d)(?=.*[a-z])[\w+=-]{16,}$/i;
/** A shorter value can occur in unrelated files by coincidence. */
const MIN_SECRET_LENGTH = 6;
const CHUNK_BYTES = 1024 * 1024;

/**
 * Returns the credentials among `variables`, with their URL and base64 encodings. A value such as `production` is not
 * one.
 */
export function findSecretValues(variables: readonly (readonly [name: string, value: string])[]): string[] {
  const secrets = variables.flatMap(([name, value]) => {
    const url = URL.parse(value);
    if (url?.host) return findUrlSecrets(name, url);
    if (!SECRET_NAME.test(name) && !RANDOM_VALUE.test(value)) return [];
    // COMPOSER_AUTH is JSON, from which a client copies single values.
    return value.startsWith('{') ? listStrings(parseManifest(value)).filter((text) => /\d|.{16}/.test(text)) : [value];
  });
  const encodings = secrets
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => [secret, encodeURIComponent(secret), Buffer.from(secret).toString('base64')]);
  return [...new Set(encodings)];
}

/** A token may be the user name, as in `TOKEN:x-oauth-basic@`, a query parameter, or part of a secret URL's path. */
function findUrlSecrets(name: string, { username, password, searchParams, pathname }: URL): string[] {
  const isToken = (text: string): boolean => RANDOM_VALUE.test(text);
  const secrets = [
    password,
    ...(!password || isToken(username) ? [username] : []),
    ...[...searchParams].filter(([key, text]) => SECRET_NAME.test(key) || isToken(text)).map(([, text]) => text),
    ...(SECRET_NAME.test(name) ? pathname.split('/').filter(isToken) : []),
  ];
  // A client stores the password decoded, and as the value of a Basic authorization header.
  const basicCredentials = password ? [`${username}:${password}`] : [];
  return [...secrets, ...[...secrets, ...basicCredentials].map((secret) => unescape(secret))];
}

export function redactText(text: string, secrets: readonly string[]): string {
  return secrets.reduce((redacted, secret) => redacted.replaceAll(secret, '***'), text);
}

/**
 * Overwrites each of `secrets` in the files under `directory` with as many `x`, so that offsets in binary files hold.
 * A secret that a file of `start` already had is the author's own text, and stays.
 */
export function redactDirectory(directory: string, secrets: readonly string[], start: Files): void {
  if (secrets.length === 0) return;
  const needles = secrets.map((secret) => Buffer.from(secret));
  const overlap = Math.max(...needles.map(({ length }) => length));
  const buffer = Buffer.alloc(CHUNK_BYTES + overlap);
  for (const entry of readdirSync(directory, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const file = path.join(entry.parentPath, entry.name);
    const original = start.get(formatRelativePath(directory, file));
    redactFile(
      file,
      needles.filter((needle) => !original?.includes(needle)),
      buffer,
    );
  }
}

/** Reads in overlapping chunks, since an installed binary may be of any size. */
function redactFile(file: string, needles: readonly Buffer[], buffer: Buffer): void {
  const { mode, size } = statSync(file);
  chmodSync(file, mode | 0o600);
  const descriptor = openSync(file, 'r+');
  try {
    for (let position = 0; position < size; position += CHUNK_BYTES) {
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, position));
      for (const needle of needles) {
        for (let index = chunk.indexOf(needle); index >= 0; index = chunk.indexOf(needle, index + needle.length))
          writeSync(descriptor, 'x'.repeat(needle.length), position + index);
      }
    }
    fchmodSync(descriptor, mode);
  } finally {
    closeSync(descriptor);
  }
}
