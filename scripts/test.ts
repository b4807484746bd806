import { execa } from 'execa';
import { ensurePinnedAgents } from './pinned-agents.ts';
import { SUITES, listUnmetRequirements, type SuiteName } from './system-requirements.ts';
import { formatInstallCommand, listMissingPackages, ensureSystemPackages } from './system-packages.ts';

process.chdir(`${import.meta.dirname}/..`);

const CHECKS: { command: [string, ...string[]]; suite?: SuiteName }[] = [
  { command: ['prettier', '--check', '--log-level', 'warn', '.'] },
  { command: ['tsc'] },
  { command: ['eslint', '--max-warnings', '0', '.'] },
  { command: ['knip', '--no-progress'] },
  { command: ['node', 'scripts/php-syntax.ts'], suite: 'PHP syntax' },
  { command: ['phpcs', '-q'], suite: 'PHP style' },
  { command: ['node', 'scripts/lint-workflows.ts'] },
  { command: ['vitest', 'run'] },
];

await ensureSystemPackages();
// Downloads here, where no test timeout applies.
if (listUnmetRequirements('sandbox').length === 0) ensurePinnedAgents();
const skipped = new Map(
  (Object.keys(SUITES) as SuiteName[])
    .map((suite) => [suite, listUnmetRequirements(suite)] as const)
    .filter(([, requirements]) => requirements.length > 0),
);

// Every check runs, so that one failure does not hide the next.
const failed: string[] = [];
for (const { command, suite } of CHECKS.filter(({ suite }) => !suite || !skipped.has(suite))) {
  const [executable, ...args] = command;
  console.error(`\n> ${command.join(' ')}`);
  const result = await execa(executable, args, { stdio: 'inherit', preferLocal: true, reject: false });
  if (result.failed) failed.push(suite ?? (executable === 'node' ? args.join(' ') : executable));
}

if (skipped.size > 0) {
  console.error('\nSkipped suites:');
  for (const [suite, requirements] of skipped) console.error(`  ${suite}: needs ${requirements.join('; ')}`);
  const packages = listMissingPackages();
  if (packages.length > 0) console.error(`On Debian or Ubuntu: ${formatInstallCommand(packages)}`);
  if (process.env.CI === 'true') failed.push('skipped suites, which CI=true does not allow');
}
if (failed.length > 0) {
  console.error(`\nFailed: ${failed.join(', ')}`);
  process.exitCode = 1;
}
