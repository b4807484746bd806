import { runInEnglish, t } from '../../../../core/messages.js';
import { describeChange } from '../footprint/diff.js';
import type { VerifyResult } from './result.js';

/** A module in stand/probes/<name>, with the id bxshef.<name>, and its expected result. */
export interface Probe {
  name: string;
  verdict: VerifyResult['verdict'];
  /** Each entry must match a line of `formatResultLines`, whose errors are in the user's language. */
  expectedLines: readonly (string | RegExp)[];
  timeout?: number;
}

/** The clean probe is last, so that it also shows that the others left no process or data behind. */
export const PROBES: readonly Probe[] = [
  {
    name: 'leaky',
    verdict: 'defects',
    expectedLines: [
      'leftover option bxshef.leaky:token',
      'leftover option main:probe_foreign',
      'leftover agent strval("");',
      'leftover event main:OnBxshefProbe -> bxshef.leaky Probe::handle',
      /^error handlers: main:OnBxshefProbe -> Probe::handle .+ \(.*install\/index\.php:\d+\)/,
      'leftover uf PROBE:UF_PROBE',
      'leftover table probe_rows',
      'leftover file bitrix/js/bxshef.leaky/probe.js',
      'leftover dir upload/tmp/bxshef.leaky',
      '0 core files touched',
    ],
  },
  {
    name: 'core',
    verdict: 'defects',
    expectedLines: [
      'CORE-TOUCHED bitrix/header.php',
      'CORE-TOUCHED bitrix/php_interface/bxshef_probe.txt',
      'leftover file bitrix/header.php (changed)',
    ],
  },
  {
    name: 'fatal',
    verdict: 'defects',
    expectedLines: [
      /^error install: The probe fails on purpose \S+ local\/modules\/bxshef\.fatal\/install\/index\.php:\d+$/,
    ],
  },
  {
    name: 'wizard',
    verdict: 'clean',
    expectedLines: [
      'install ok in 2 requests',
      'uninstall ok in 2 requests',
      'installs option bxshef.wizard:colour = green',
    ],
  },
  { name: 'endless', verdict: 'inconclusive', expectedLines: [/^install timeout/], timeout: 2 },
  {
    name: 'clean',
    verdict: 'clean',
    expectedLines: [
      'installs module bxshef.clean',
      'installs option bxshef.clean:greeting = привет',
      'installs agent \\Bxshef\\Clean\\Agent::run();',
      'installs uf BXSHEF_PROBE:UF_BXSHEF_CLEAN',
      'installs table bxshef_clean',
      'installs file bitrix/js/bxshef.clean/probe.js',
      /^installs event main:OnEndBufferContent /,
    ],
  },
];

/** Returns the differences between `result` and the expected result of `probe`. */
export function findProbeMismatches(probe: Probe, result: VerifyResult): string[] {
  const lines = runInEnglish(() => formatResultLines(result));
  const missingLines = probe.expectedLines.filter((expectedLine) =>
    lines.every((line) => (typeof expectedLine === 'string' ? line !== expectedLine : !expectedLine.test(line))),
  );
  const mismatches = missingLines.map((expectedLine) => t('not seen: {expected}', { expected: String(expectedLine) }));
  const expected = probe.verdict;
  if (result.verdict !== expected)
    mismatches.unshift(t('the verdict is {verdict}, not {expected}', { verdict: result.verdict, expected }));
  const findings = lines.filter((line) => /^(error|leftover|CORE-TOUCHED) /.test(line));
  return mismatches.length === 0 ? [] : [...mismatches, ...findings.map((line) => t('seen: {line}', { line }))];
}

function formatResultLines({ steps, footprint, errors, coreTouched, leftovers }: VerifyResult): string[] {
  return [
    ...steps.map(({ phase, outcome, requests }) => `${phase} ${outcome} in ${requests} requests`),
    ...footprint.map((change) => {
      return `installs ${describeChange(change)}${change.kind === 'option' ? ` = ${change.values?.VALUE}` : ''}`;
    }),
    ...errors.map((error) => `error ${error}`),
    ...coreTouched.map((path) => `CORE-TOUCHED ${path}`),
    ...leftovers.map((change) => `leftover ${describeChange(change)}`),
    `${coreTouched.length} core files touched`,
  ];
}
