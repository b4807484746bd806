/** The summaries that test runners print last. `total` counts the tests, and `skipped` those of them that did not run. */
const TOTALS = [
  /^(#|ℹ) pass +(?<total>\d+)/gm, // node --test, tape
  /^ *Tests:? .*\b(?<total>\d+) passed/gm, // Vitest, Jest, Pest
  /^[= ]*(?<total>\d+) passed\b/gm, // pytest, Playwright
  /^ *(?<total>\d+) (passing|pass|tests? passed)\b/gm, // Mocha, Bun, AVA
  /^ok \| (?<total>\d+) passed/gm, // Deno
  /^OK \((?<total>\d+) tests?/gm, // PHPUnit, Codeception
  /^Tests: (?<total>\d+), Assertions(.*Skipped: (?<skipped>\d+))?/gm, // The same, with warnings or skipped tests
  /^Ran (?<total>\d+) tests? in (.*\s+OK \(skipped=(?<skipped>\d+))?/gm, // unittest
  /^ok\s+\S+\s+[\d.]+s(\s+coverage.*)?$/gm, // go test
  /^test result: ok\. (?<total>\d+)/gm, // cargo test
  /Tests run: (?<total>\d+), Failures(.*Skipped: (?<skipped>\d+))?/g, // Maven
  // RSpec, Jasmine, Bats, Minitest
  /^(?<total>\d+) (examples?|specs?|tests?|runs?), (\d+ assertions, )?0 failures(.*\b(?<skipped>\d+) (pending|skip))?/gm,
  /^100% tests passed|^Passed! +- Failed/gm, // CTest, dotnet test
  /^ok \d+.*\n(#.*\n)*1\.\.[1-9]\d*$/gm, // TAP with a closing plan
];

/** The lines of those summaries that report a failed test. */
const FAILURE_TOTALS = [
  /^(#|ℹ) (fail|cancelled) +[1-9].*/m, // node --test, tape
  /^ *(Tests:?|Test Files|Test Suites:) .*\b[1-9]\d* failed.*/m, // Vitest, Jest, Pest
  /^[= ]*(\d+ \w+, )*[1-9]\d* (failed|errors?)(, \d+ \w+)* in [\d.]+s.*/m, // pytest
  /^ *[1-9]\d* (failing|fail|failed|tests? failed)$/m, // Mocha, Bun, Playwright, AVA
  /^FAILED \| \d+ passed.*/m, // Deno
  /^Tests: \d+, Assertions.*(Errors|Failures): [1-9].*/m, // PHPUnit, Codeception
  /^FAILED \((failures|errors)=.*/m, // unittest
  /^FAIL\t\S+.*/m, // go test
  /^test result: FAILED.*/m, // cargo test
  /Tests run: \d+, (Failures: [1-9]|Failures: 0, Errors: [1-9]).*/, // Maven
  /^\d+ (examples?|specs?|tests?|runs?), (\d+ assertions, )?([1-9]\d* failures?|0 failures, [1-9]\d* errors?).*/m, // RSpec and others
];

/** Counts the summaries in `output` that have a test that was not skipped. */
export function countTestRuns(output: string): number {
  return TOTALS.flatMap((pattern) => [...output.matchAll(pattern)]).filter(
    ({ groups }) => Number(groups?.total ?? 1) > Number(groups?.skipped ?? 0),
  ).length;
}

/** Returns the line of a runner's totals that reports failed tests. */
export function findFailureTotals(output: string): string | undefined {
  return FAILURE_TOTALS.map((pattern) => pattern.exec(output)?.[0].trim()).find((line) => line !== undefined);
}
