import { Readable } from 'node:stream';
import { execa } from 'execa';
import tar from 'tar-stream';
import { expect, onTestFinished, test } from 'vitest';
import { BIN } from '../support/cli.js';
import { startDockerEngine } from '../support/docker.js';
import { ROOT, createTestDirectory } from '../support/files.js';
import { canRunSuite } from '../support/system.js';

test.runIf(canRunSuite('docker'))(
  "inside Docker, doctor's advice on bubblewrap works",
  { timeout: 180_000 },
  async () => {
    const { docker, env, stop } = await startDockerEngine();
    onTestFinished(stop, 60_000);
    // The image is empty: its programs are this machine's.
    const image = tar.pack();
    for (const name of ['bin', 'sbin', 'lib', 'lib64']) image.entry({ name, type: 'symlink', linkname: `usr/${name}` });
    image.entry({ name: 'tmp', type: 'directory', mode: 0o1777 });
    image.finalize();
    const imported = await docker.importImage(Readable.from(image), { repo: 'bare' });
    await new Promise((resolve) => docker.modem.followProgress(imported, resolve));
    const mounts = ['/usr:/usr', `${ROOT}:${ROOT}`, `${process.execPath}:/node`].flatMap((it) => ['-v', `${it}:ro`]);
    const checkBubblewrap = async (flags: string[]) => {
      const args = ['run', '--rm', '--network', 'none', ...mounts, ...flags, 'bare', '/node', BIN, 'doctor'];
      const options = { env: { ...env, PATH: process.env.PATH, HOME: createTestDirectory() }, extendEnv: false };
      const { stdout } = await execa('docker', [...args, '--format', 'json'], options);
      return JSON.parse(stdout).needs.find(({ name }) => name === 'bubblewrap');
    };

    const { present, nextStep } = await checkBubblewrap([]);
    const advised = nextStep.match(/--security-opt [\w=]+/g).flatMap((flag) => flag.split(' '));

    expect([present, (await checkBubblewrap(advised)).present]).toEqual([false, true]);
  },
);
