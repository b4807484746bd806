/** A top-level test or suite with a literal title. Comments and strings are matched only so that they are skipped. */
const TOP_LEVEL_TEST =
  /\/\*[^]*?\*\/|\/\/.*|`(?:[^`\\]|\\[^])*`|^(?:await )?(?:test|it|describe|suite)\(\s*(['"`])((?:(?!\1)[^\\\n$])+)\1\s*,|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"/gm;
/**
 * Match the start and the result of a top-level test in the spec and TAP reporters. Nested tests are indented, and do
 * not match.
 */
const STARTED_TEST = /^(?:▶|# Subtest:) (.+)$/gm;
const FINISHED_TEST = /^(?:[✔✖﹣⚠]|(?:not )?ok \d+ -) (.+?)(?: \([\d.]+ms\))?(?: # (?:SKIP|TODO).*|(?<=ms\)) # .*)?$/gm;
const TEST_FILTER = /--test-(only|name-pattern|skip-pattern)|\.only\b|\bonly: /;

/**
 * When a file's process exits with status 0 midway, `node --test` counts the tests that had finished and reports no
 * failure. Such a file's first test is in the report, and its last one has no result.
 */
export function hasInterruptedTestFile(command: string, output: string, files: readonly Buffer[]): boolean {
  if (!/^(#|ℹ) duration_ms /m.test(output) || TEST_FILTER.test(command) || TEST_FILTER.test(output)) return false;
  const [started, finished] = [findTitles(output, STARTED_TEST), findTitles(output, FINISHED_TEST)];
  const titlesByFile = files
    .filter((content) => content.includes('node:test'))
    .map((content) => content.toString())
    .filter((source) => !TEST_FILTER.test(source))
    .map((source) => [...source.matchAll(TOP_LEVEL_TEST)].flatMap(([, , title]) => title ?? []))
    .filter((titles) => titles.length > 0);
  // A file that this command does not run may share a title with one that it does.
  const completedTitles = new Set(titlesByFile.filter((titles) => finished.has(titles.at(-1)!)).flat());
  return titlesByFile.some(([first]) => (started.has(first!) || finished.has(first!)) && !completedTitles.has(first!));
}

/** TAP escapes `#` in a title. */
function findTitles(output: string, pattern: RegExp): Set<string> {
  return new Set(output.matchAll(pattern).map(([, title]) => title!.replaceAll('\\#', '#')));
}

export const EARLY_EXIT_MARKER = 'BXSHEF_TESTS_INTERRUPTED';
/**
 * A module that prints the marker when the process of a `node:test` file is ended by a `process.exit(0)` outside that
 * file and Node itself. It covers tests generated in a loop, whose titles `hasInterruptedTestFile` cannot know.
 */
const EXIT_WATCHER_SOURCE = `
import { writeSync } from 'node:fs';
process.on('exit', (status) => {
  if (status !== 0 || !process.moduleLoadList?.includes('NativeModule internal/test_runner/harness')) return;
  const caller = /process\\.exit .*\\n(.*)/.exec(new Error().stack)?.[1];
  const allowedCallers = ['node:internal/', process.argv[1], encodeURI(process.argv[1])];
  if (caller && !allowedCallers.some((name) => caller.includes(name))) writeSync(2, '${EARLY_EXIT_MARKER}\\n');
});`;

/** Returns the environment variables that preload the exit watcher, or none if no file in `tests` uses `node:test`. */
export function getExitWatcherVariables(tests: readonly Buffer[]): Record<string, string> {
  return tests.some((content) => content.includes('node:test'))
    ? { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(EXIT_WATCHER_SOURCE)}` }
    : {};
}
