import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it } from 'vitest';
import type { Portal } from '../../src/stand/targets/bitrix/portal/portal.js';
import { createPracticePortal } from '../../src/stand/targets/bitrix/portal/backends/practice.js';
import { ROOT } from '../support/files.js';

/** A template tag for PHP code, in which backslashes are literal. */
export const php = String.raw;

const RESULT_MARKER = '\n--result--';
const PHP_HELPERS = php`
  function put($path, $content) { RewriteFile("$_SERVER[DOCUMENT_ROOT]/$path", $content); }
  function thrown($work) { try { $work(); } catch (Throwable $error) { return $error::class; } }
  function printed($work) { ob_start(); $work(); return ob_get_clean(); }
  function rows($sql) { return Bitrix\Main\Application::getConnection()->query($sql)->fetchAll(); }
  function column($sql) { return array_map('current', rows($sql)); }
  function complaint() { return $GLOBALS['APPLICATION']->GetException()->GetString(); }`;

/**
 * Starts one practice portal for all tests of a file, each of which is one kernel request. Nothing is reset between
 * them, so each test uses its own table and record names. `preamble` is prepended to each test's code.
 */
export function createPracticeSuite(preamble = '', practiceConfig = {}) {
  let portal: Portal;
  beforeAll(async () => {
    const env = { PATH: process.env.PATH };
    portal = await createPracticePortal({
      cwd: ROOT,
      configDir: ROOT,
      config: { stand: { practice: practiceConfig } },
      env,
    });
  });
  afterAll(() => portal.close());

  /** Runs `code` in a kernel request. `setupCode` runs before the prolog. */
  async function runRequest(code: string, setupCode = '') {
    const child = await portal.startPhp([
      '-r',
      `chdir($_SERVER['DOCUMENT_ROOT'] = '${portal.root}'); ${setupCode}
      register_shutdown_function(fn () => fwrite(STDERR, print_r(error_get_last(), true)));
      require 'bitrix/modules/main/include/prolog_before.php'; ${PHP_HELPERS} ${preamble}
      $result = (function () { global $APPLICATION, $DB, $USER, $USER_FIELD_MANAGER, $CACHE_MANAGER; ${code} })();
      echo '${RESULT_MARKER}', json_encode($result);`,
    ]);
    child.stdin.end();
    const [output, log] = await Promise.all([text(child.stdout), child.exited]);
    const [page, json] = output.split(RESULT_MARKER);
    const gaps = log.split('\n').filter((line) => line.includes('] lacks '));
    return { page, gaps, result: json === undefined ? `no result: ${output}${log}` : JSON.parse(json) };
  }

  return {
    request: runRequest,
    /** Defines a test that `code` returns `expected` and hits no gap. */
    testResult(name: string, code: string, expected: unknown) {
      it(name, async () => {
        const { result, gaps } = await runRequest(code);
        expect({ result, gaps }).toEqual({ result: expected, gaps: [] });
      });
    },
    /** Defines a test that `code` hits `gap`. */
    testGap(gap: string, code: string) {
      it(`reports as a gap: ${gap}`, async () => expect((await runRequest(code)).gaps.join('\n')).toContain(gap));
    },
  };
}
