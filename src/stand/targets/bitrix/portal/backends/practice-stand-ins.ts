import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../../../../core/errors.js';
import { MAX_TEXT_FILE_BYTES } from '../../../../../core/limits.js';
import { t } from '../../../../../core/messages.js';
import { readTextFile } from '../../../../../core/text-file.js';
import { MODULE_SCHEMA_FILE } from './practice-database.js';

/** A user's additions to the practice kernel: one directory per Bitrix module, with the kernel's layout. */
export interface StandIns {
  directory: string;
  /** Paths relative to `directory`, each starting with a module id. */
  files: string[];
}

export function findStandIns(directory: string): StandIns {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CannotCheckError(
      t('The stand-ins path {directory} is not a directory.', { directory }),
      t('Correct "stand.practice.standIns".'),
    );
  }
  const visibleFiles = readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .filter((file) => !/(^|\/)\./.test(file) || file.endsWith('/.settings.php'))
    .filter((file) => statSync(path.join(directory, file), { throwIfNoEntry: false })?.isFile())
    .sort();
  // A top-level file such as a README is ignored.
  const files = visibleFiles.filter((file) => file.includes('/') || /\.(php|sql)$/.test(file));
  const layoutAdvice = t(
    'Put each file under the id of its Bitrix module, as in sale/lib/Order.php. See docs/practice.md.',
  );
  const orphanFile = files.find((file) => !/^[a-z][a-z0-9]*\//.test(file));
  if (orphanFile)
    throw new CannotCheckError(
      t('The stand-in {file} belongs to no Bitrix module.', { file: path.join(directory, orphanFile) }),
      layoutAdvice,
    );
  if (files.length === 0)
    throw new CannotCheckError(t('There are no stand-ins in {directory}.', { directory }), layoutAdvice);
  const oversizedFile = files.find((file) => statSync(path.join(directory, file)).size > MAX_TEXT_FILE_BYTES);
  if (oversizedFile) {
    throw new CannotCheckError(
      t('The stand-in {file} exceeds the limit of {limit} MB.', {
        file: path.join(directory, oversizedFile),
        limit: MAX_TEXT_FILE_BYTES / 1024 / 1024,
      }),
      t('Split it into smaller files.'),
    );
  }
  return { directory, files };
}

/** Copies the stand-ins over the kernel in `root`, replacing files of the same name, and registers their modules. */
export function addStandIns({ directory, files }: StandIns, root: string): void {
  const modulesDirectory = path.join(root, 'bitrix/modules');
  for (const id of new Set(files.map((file) => file.slice(0, file.indexOf('/'))))) {
    mkdirSync(path.join(modulesDirectory, id), { recursive: true });
    appendFileSync(
      path.join(modulesDirectory, id, MODULE_SCHEMA_FILE),
      `INSERT IGNORE INTO b_module (ID) VALUES ('${id}');\n`,
    );
  }
  for (const file of files) {
    const [target, source] = [path.join(modulesDirectory, file), path.join(directory, file)];
    mkdirSync(path.dirname(target), { recursive: true });
    if (path.basename(file) === MODULE_SCHEMA_FILE)
      appendFileSync(target, `${readTextFile(source).text.replace(/\r\n?/g, '\n')}\n`);
    else writeFileSync(target, readFileSync(source));
  }
}
