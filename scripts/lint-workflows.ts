// Checks the project's GitHub workflows, and those that `bxshef init` writes, with actionlint.
import { globSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';

const WORKFLOW_DIRECTORIES = [
  '.github/workflows',
  'template/common/dot-github/workflows',
  'template/bitrix/common/for-module-repositories',
];
/** `init` fills this placeholder in. */
const IGNORED = ['-ignore', 'action "__repository__@__ref__" in invalid format'];
const PREFIX = path.resolve('.cache/actionlint');

const canRun = async (executable: string): Promise<boolean> =>
  !(await execa(executable, ['--version'], { reject: false })).failed;

async function findActionlint(): Promise<string | undefined> {
  const cached = path.join(PREFIX, 'bin/actionlint');
  for (const executable of ['actionlint', cached]) if (await canRun(executable)) return executable;
  const create = ['create', '--yes', '--quiet', '--prefix', PREFIX, '--override-channels', '-c', 'conda-forge'];
  await execa('micromamba', [...create, 'actionlint'], { reject: false, stderr: 'inherit', timeout: 180_000 });
  return (await canRun(cached)) ? cached : undefined;
}

const files = WORKFLOW_DIRECTORIES.flatMap((directory) => globSync(`${directory}/*.{yml,yaml}`));
const actionlint = await findActionlint();
if (actionlint) {
  const { failed } = await execa(actionlint, [...IGNORED, ...files], { reject: false, stdio: 'inherit' });
  if (failed) process.exitCode = 1;
} else {
  console.error('Not run: actionlint is not on PATH, and micromamba is missing or could not install it.');
}
