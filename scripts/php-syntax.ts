// Compiles every PHP file that bxshef ships, without running it.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import PQueue from 'p-queue';

const directories = process.argv.length > 2 ? process.argv.slice(2) : ['stand', 'example'];
const files = directories.flatMap((directory) =>
  // Not a glob, which skips names such as Bitrix's .default/ and .settings.php.
  readdirSync(directory, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.php'))
    .map((file) => path.join(directory, file)),
);

async function checkSyntax(file: string): Promise<void> {
  const settings = ['-n', '-d', 'short_open_tag=1', '-d', 'error_reporting=-1'];
  const { failed, all } = await execa('php', [...settings, '-l', file], { reject: false, all: true });
  if (!failed && all.startsWith('No syntax errors')) return;
  console.error(all.trim());
  process.exitCode = 1;
}

await new PQueue({ concurrency: availableParallelism() }).addAll(files.map((file) => () => checkSyntax(file)));
