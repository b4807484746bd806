import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT, createTestDirectory } from '../support/files.js';
import { canRunSuite } from '../support/system.js';
import { waitForListeningUrl, postJson, fetchWithReadToken, createTicket } from '../support/feedback.js';

test.runIf(canRunSuite('make'))('make build-local serves on Node if no Docker engine is reachable', async () => {
  const home = createTestDirectory();
  const dataDirectory = path.join(home, 'мои тикеты');
  const make = execa('make', ['build-local', 'PORT=0', `DATA_DIR=${dataDirectory}`], {
    cwd: path.join(ROOT, 'feedback'),
    env: { PATH: process.env.PATH, HOME: home, DOCKER_HOST: `unix://${home}/no-engine.sock` },
    extendEnv: false,
    detached: true,
    reject: false,
  });
  onTestFinished(async () => {
    // Signals the process group, as Ctrl-C does: make and the receiver.
    process.kill(-make.pid!, 'SIGINT');
    await make;
  });
  const url = await waitForListeningUrl(make.stdout);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  await postJson(url);
  expect((await fetchWithReadToken(url)).json).toMatchObject([createTicket()]);
  expect(readdirSync(dataDirectory)).toHaveLength(1);
});

test.runIf(canRunSuite('make'))('every setting reaches the container, through make and through Compose', async () => {
  const readProjectFile = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');
  const settings = readProjectFile('src/feedback/receiver/settings.ts').match(/(?<=')(?:FEEDBACK|TRUST)_\w+(?=')/g);
  expect(settings).toContain('FEEDBACK_RETENTION_DAYS');
  const { stdout } = await execa('make', ['--dry-run', 'local-docker'], { cwd: path.join(ROOT, 'feedback') });
  for (const passedVariables of [
    stdout.match(/(?<=-e )\w+/g),
    readProjectFile('feedback/compose.yaml').match(/(?<=- )[A-Z_]+$/gm),
  ]) {
    expect(new Set(passedVariables)).toEqual(new Set(settings));
  }
});

test.each(['Dockerfile', 'Makefile', 'compose.yaml'])('%s uses the Node version that the package requires', (file) => {
  const { engines } = JSON.parse(readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
  const images = readFileSync(path.join(ROOT, 'feedback', file), 'utf8').match(/node:\d+-\w+/g);
  expect(images).toEqual([`node:${/\d+/.exec(engines.node)![0]}-alpine`]);
});

test('the files that .dockerignore includes are sufficient to build', async () => {
  const context = createTestDirectory();
  for (const name of readFileSync(path.join(ROOT, '.dockerignore'), 'utf8').match(/(?<=^!).+/gm)!) {
    cpSync(path.join(ROOT, name), path.join(context, name), { recursive: true });
  }
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(context, 'node_modules'));
  await execa(process.execPath, ['scripts/build.ts'], { cwd: context });
  expect(readdirSync(path.join(context, 'dist/commands/feedback'))).toContain('serve.js');
});
