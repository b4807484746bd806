import { listUnmetRequirements, type SuiteName } from '../../scripts/system-requirements.js';

/**
 * Whether the prerequisites of `suite` are installed, for `describe.runIf`. `npm test` lists the skipped suites. Always
 * true in CI, so that a missing prerequisite fails the tests.
 */
export function canRunSuite(suite: SuiteName) {
  return process.env.CI === 'true' || listUnmetRequirements(suite).length === 0;
}
