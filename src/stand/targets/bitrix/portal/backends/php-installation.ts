import path from 'node:path';
import { execa } from 'execa';
import { CannotCheckError } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';

/** The paths that the host's PHP needs in a sandbox. */
export interface PhpInstallation {
  binary: string;
  /** Its settings, extensions and shared libraries. */
  readPaths: string[];
  /** Where it writes sessions and temporary files. */
  temporaryDirectories: string[];
  /** The socket of a database on `localhost`. */
  defaultSocket: string;
}

const INSPECT_SCRIPT = String.raw`
  preg_match_all('~ (/.*)/[^/\n]+\.so[.\d]*$~m', (string) @file_get_contents('/proc/self/maps'), $libraries);
  $settings = array_map('ini_get', ['extension_dir', 'auto_prepend_file', 'openssl.cafile', 'curl.cainfo']);
  $iniFiles = [php_ini_loaded_file(), ...array_map('trim', explode(",\n", (string) php_ini_scanned_files()))];
  $sessions = preg_replace('/^.*;/', '', (string) ini_get('session.save_path'));
  echo "\n", json_encode([
    'binary' => PHP_BINARY,
    'readPaths' => array_map('strval', [PHP_BINARY, ...$libraries[1], ...$settings, ...$iniFiles]),
    'temporaryDirectories' => [sys_get_temp_dir(), $sessions, (string) ini_get('upload_tmp_dir')],
    'defaultSocket' => ini_get('mysqli.default_socket') ?: '/tmp/mysql.sock',
  ]);`;

/** Queries the `php` on `env.PATH`. It runs no code of the portal. */
export async function inspectPhpInstallation(env: Record<string, string>): Promise<PhpInstallation> {
  const result = await execa('php', ['-r', INSPECT_SCRIPT], { env, extendEnv: false, stdin: 'ignore', reject: false });
  if (result.failed) {
    throw new CannotCheckError(
      result.code === 'ENOENT' ? t('php is not installed') : (result.shortMessage ?? result.stderr),
      t('Install PHP 8.1 or later there: apt-get install php-cli php-mysql php-mbstring php-xml'),
    );
  }
  // Startup warnings precede the last line.
  const installation = JSON.parse(result.stdout.split('\n').at(-1)!) as PhpInstallation;
  const selectAbsolute = (paths: string[]): string[] => [
    ...new Set(paths.filter((candidate) => path.isAbsolute(candidate))),
  ];
  return {
    ...installation,
    readPaths: selectAbsolute(installation.readPaths),
    temporaryDirectories: selectAbsolute(installation.temporaryDirectories),
  };
}
