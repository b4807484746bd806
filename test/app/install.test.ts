import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT, createTestDirectory, writeTree } from '../support/files.js';
import { COMMIT } from '../support/git.js';
import { canRunSuite } from '../support/system.js';
import { followTutorial } from '../support/tutorial.js';

const INSTALL_TIMEOUT = 600_000;

/** Packing builds, so it happens in a copy: other tests are running the checkout's own build. */
async function copyCheckout() {
  const directory = createTestDirectory();
  const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
  });
  for (const file of stdout.split('\0').filter((name) => name && existsSync(path.join(ROOT, name)))) {
    cpSync(path.join(ROOT, file), path.join(directory, file));
  }
  return directory;
}

/** Installs globally under a new prefix. Returns a shell runner in an empty directory, with that bxshef on its PATH. */
async function installGlobally(spec: string, from: string) {
  const prefix = createTestDirectory();
  await execa('npm', ['install', '--global', '--prefix', prefix, '--prefer-offline', '--allow-git=all', spec], {
    cwd: from,
  });
  const cwd = createTestDirectory();
  const env = { PATH: `${prefix}/bin:${process.env.PATH}` };
  const runShell = async (script: string) =>
    (await execa('sh', ['-ec', script], { cwd, env, extendEnv: false })).stdout;
  return { cwd, env, shell: runShell };
}

/** The README's block of commands that holds this one. */
function findReadmeBlock(command: string) {
  const blocks = readFileSync(path.join(ROOT, 'README.md'), 'utf8').matchAll(/^```sh\n(.*?)^```/gms);
  return [...blocks].map(([, script]) => script).find((script) => script.includes(command))!;
}

test.runIf(canRunSuite('practice'))(
  "from the tarball, the README's commands and both tutorials work outside the checkout",
  async () => {
    const checkout = await copyCheckout();
    symlinkSync(path.join(ROOT, 'node_modules'), path.join(checkout, 'node_modules'));
    const tarball = (await execa('npm', ['pack', '--silent'], { cwd: checkout })).stdout.split('\n').at(-1);
    const { cwd, env, shell } = await installGlobally(`./${tarball}`, checkout);

    expect(await shell(findReadmeBlock('bxshef init'))).toContain('check: passed');
    expect(existsSync(path.join(cwd, '.gitignore'))).toBe(true);
    await shell(findReadmeBlock('bxshef stand run --solver reference'));
    await expect(shell('bxshef stand run --solver none --out .bxshef/none')).rejects.toMatchObject({ exitCode: 1 });

    expect(readFileSync(path.join(cwd, 'report.html'), 'utf8')).toMatch(/Confusion matrix.*100% of checklist/s);

    const statuses = [0, 1, 0, 1, 1, 0, 0, 0, 0];
    const english = await followTutorial('docs/tutorial.md', env);
    expect(english.statuses).toEqual(statuses);
    expect(readFileSync(path.join(english.cwd, 'report.html'), 'utf8')).toMatch(/Confusion matrix.*bar reached/s);
    expect((await execa('git', ['status', '--short'], { cwd: english.cwd })).stdout).toBe('');

    const russian = await followTutorial('docs/tutorial.ru.md', { ...env, BXSHEF_LANG: 'ru' });
    expect(russian.statuses).toEqual(statuses);
    // Three English words in a row, as no command, path or line of code here has them.
    expect(russian.printed.match(/(?<![\w-])(?!bxshef)[a-z]{2,}(?: [a-z]{2,}){2}(?![\w-])/gi)).toBeNull();
  },
  INSTALL_TIMEOUT,
);

test(
  'a plain install is under 150 MB, and builds',
  async () => {
    const cwd = await copyCheckout();
    await execa('npm', ['ci', '--prefer-offline'], { cwd });
    expect(parseInt((await execa('du', ['-sm', 'node_modules'], { cwd })).stdout)).toBeLessThan(150);
    expect(existsSync(path.join(cwd, 'oclif.manifest.json'))).toBe(true);
  },
  INSTALL_TIMEOUT,
);

test(
  'a global install from a git URL builds itself and checks TypeScript too',
  async () => {
    const checkout = await copyCheckout();
    await execa('sh', ['-c', COMMIT], { cwd: checkout });
    const { cwd, shell } = await installGlobally(`git+file://${checkout}`, createTestDirectory());
    await shell('bxshef init --lang en');
    writeTree(cwd, {
      'sdk/package.json': '{"name": "sdk", "exports": "./index.ts"}',
      'sdk/index.ts': 'export const here = 1;',
      'skills/acme-feedback/use.md': "```ts\nimport { here, gone } from 'sdk';\n```",
    });
    expect(await shell('bxshef lint --code sdk || true')).toContain('sdk does not export gone');
  },
  INSTALL_TIMEOUT,
);
