// npm start: shows what lint and eval find in the tutorial's project.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

const BIN = path.resolve(import.meta.dirname, '../bin/run.js');
/** Each must exit with 1, because the tutorial's project has a deliberate defect for it. */
const COMMANDS = ['lint --code lib', 'eval --provider offline'];

const cwd = mkdtempSync(path.join(tmpdir(), 'bxshef-demo-'));
const runCli = (command: string, stdio: 'ignore' | 'inherit'): number | null =>
  spawnSync(process.execPath, [BIN, ...command.split(' ')], { cwd, stdio }).status;

runCli('init --tutorial', 'ignore');
for (const command of COMMANDS) {
  console.log(`\n$ bxshef ${command}`);
  if (runCli(command, 'inherit') !== 1) process.exitCode = 2;
}
console.log('\n→ docs/tutorial.md, docs/tutorial.ru.md');
rmSync(cwd, { recursive: true });
