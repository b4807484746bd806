import path from 'node:path';
import { BIN, runEmptyNode, measureMedianTimes, runProcess, type BenchmarkResult } from './support/measure.ts';
import { writeSkillSet } from './support/skill-set.ts';

/**
 * BXSHEF_BENCH_SKILLS names a directory of real skills that replace the 20 generated ones. BXSHEF_BENCH_SKILL_CHECK
 * names the script of skill-check, to measure it in the same run.
 */
export async function runBenchmark(scratchDirectory: string): Promise<BenchmarkResult[]> {
  const { BXSHEF_BENCH_SKILLS: realSkills, BXSHEF_BENCH_SKILL_CHECK: skillCheckScript } = process.env;
  const generateSkills = (count: number): string => writeSkillSet(path.join(scratchDirectory, String(count)), count);
  const createNodeJob =
    (...args: string[]): (() => Promise<string>) =>
    () =>
      runProcess(process.execPath, args, { cwd: scratchDirectory, statuses: [0, 1] });
  const createLintJob = (directory: string): (() => Promise<string>) => createNodeJob(BIN, 'lint', '--dir', directory);
  const smallSet = realSkills ? path.resolve(realSkills) : generateSkills(20);

  const [start, small, large, larger, skillCheckTime] = await measureMedianTimes([
    runEmptyNode,
    createLintJob(smallSet),
    createLintJob(generateSkills(1000)),
    createLintJob(generateSkills(4000)),
    ...(skillCheckScript
      ? [createNodeJob(skillCheckScript, 'check', smallSet, '--no-security-scan', '--no-installs')]
      : []),
  ]);
  const label = realSkills ? 'real skills' : '20 skills of 15 KB';
  return [
    { label, ratio: small / start, target: 6.5, baseline: 'node -e 0' },
    ...(skillCheckTime ? [{ label, ratio: small / skillCheckTime, target: 1, baseline: 'skill-check' }] : []),
    { label: '1,000 skills of 15 KB', ratio: large / start, target: 25, baseline: 'node -e 0' },
    { label: '4,000 skills', ratio: larger / large, target: 4, baseline: '1,000 skills' },
  ];
}
