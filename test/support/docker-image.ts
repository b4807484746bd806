import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import tar from 'tar-stream';
import { SYSTEM_PATH } from '../../scripts/system-requirements.js';
import { ROOT } from './files.js';

const EXECUTABLES = ['php', 'mariadbd', 'sh', 'cat', 'cp', 'rm', 'mkdir', 'dirname', 'sleep'];
const EXTENSIONS = ['mysqlnd', 'mysqli', 'mbstring', 'dom', 'posix', 'ctype'];
const PORTAL_USER = { uid: 979, gid: 979 };

const runCommand = (executable: string, ...args: string[]) =>
  execaSync(executable, args, { env: { PATH: SYSTEM_PATH } }).stdout;
const isExistingPath = (file: string) => statSync(file, { throwIfNoEntry: false }) !== undefined;

/** The image has no ld.so.cache, so a library from outside the loader's default directories goes into /usr/lib. */
const getImagePath = (file: string) =>
  /^\/(?:lib|usr\/(?:lib|share))/.test(file) ? file.slice(1) : `usr/lib/${path.basename(file)}`;

function listFilesRecursively(directory: string) {
  const names = isExistingPath(directory) ? (readdirSync(directory, { recursive: true }) as string[]) : [];
  return names.filter((name) => statSync(path.join(directory, name), { throwIfNoEntry: false })?.isFile());
}

/**
 * Returns the practice portal's root file system as a tar stream, built from the host's executables so that no registry
 * is needed.
 */
export function createPracticeImageTar() {
  const executables = EXECUTABLES.map((name) => [name, realpathSync(runCommand('which', name))]);
  const [extensionDirectory, iniDirectory] = runCommand(
    'php',
    '-r',
    'echo PHP_EXTENSION_DIR, " ", PHP_CONFIG_FILE_SCAN_DIR;',
  ).split(' ');
  const extensions = EXTENSIONS.map((name) => `${extensionDirectory}/${name}.so`).filter(isExistingPath);
  const libraries =
    runCommand('ldd', ...executables.map(([, file]) => file), ...extensions).match(/\/\S+(?= \(0x)/g) ?? [];
  const practiceDirectory = path.join(ROOT, 'stand/practice');

  const archive = tar.pack();
  const addFile = (name: string, source: string) => archive.entry({ name, mode: 0o755 }, readFileSync(source));
  for (const [name, file] of executables) addFile(`bin/${name}`, file);
  for (const file of new Set([...extensions, ...libraries, '/usr/share/zoneinfo/UTC'].filter(isExistingPath)))
    addFile(getImagePath(file), file);
  for (const name of listFilesRecursively(practiceDirectory))
    addFile(`opt/practice/${name}`, path.join(practiceDirectory, name));
  archive.entry(
    { name: `${iniDirectory.slice(1)}/portal.ini` },
    extensions.map((file) => `extension=${file}\n`).join(''),
  );
  for (const name of ['opt/www', 'run/mysqld']) archive.entry({ name, type: 'directory', ...PORTAL_USER });
  archive.entry({ name: 'tmp', type: 'directory', mode: 0o1777 });
  archive.finalize();
  return archive;
}
