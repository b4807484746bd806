import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { loadProject } from '../../../src/core/project.js';
import { TempDirectory } from '../../../src/core/temp-directory.js';
import { loadInputs, openGrader } from '../../../src/stand/run/inputs.js';
import { TARGETS } from '../../../src/stand/targets/index.js';
import { isFileCheck } from '../../../src/stand/tasks/types.js';
import { computeInputDigest, readFiles, writeFiles } from '../../../src/stand/files/files.js';
import { buildReferenceStart, applyReferenceSolution } from '../../../src/stand/workspace/start.js';
import { createModuleTree, prefixTree } from '../../support/bitrix-modules.js';
import { writeTree } from '../../support/files.js';
import { canRunSuite } from '../../support/system.js';

/**
 * For each target: a start, a solution, a library, and three checks: one that only the solution passes, one with a side
 * effect, and one that hangs.
 */
const SAMPLES = {
  bitrix: {
    suite: 'practice',
    labels: 'Module: acme.demo',
    tree: {
      ...prefixTree('start', createModuleTree()),
      ...prefixTree('library/acme.base', createModuleTree({ id: 'acme.base' })),
      'solution/include.php': '<?php const ANSWER = 42;',
    },
    works: 'php `CModule::IncludeModule("acme.demo"); echo ANSWER;` equals "42"',
    traces: 'php `$f = "$_SERVER[DOCUMENT_ROOT]/upload/cache.txt"; echo (int) is_file($f); touch($f);` equals "0"',
    hangs: 'php `sleep(600);`',
  },
  project: {
    suite: 'sandbox',
    labels: 'Changes: answer.txt',
    tree: { 'start/answer.txt': '0', 'library/acme.base/a.php': '<?php class A {}', 'solution/answer.txt': '42' },
    works: 'run `cat answer.txt` equals "42"',
    traces: 'run `ls trace /tmp/trace; touch trace /tmp/trace; echo > answer.txt` omits /^(.tmp.)?trace/',
    hangs: 'run `sleep 600`',
  },
};

test('every target has a sample', () => expect(Object.keys(SAMPLES)).toEqual(Object.keys(TARGETS)));

for (const [name, sample] of Object.entries(SAMPLES)) {
  describe.runIf(canRunSuite(sample.suite))(`the ${name} target`, () => {
    const directory = new TempDirectory('conformance');
    let inputs, options, targetSession;

    beforeAll(async () => {
      const tasks = ['works', 'traces', 'hangs'].map(
        (id) =>
          `## ${id}. A task\n${sample.labels}\nStart: start\nSolution: solution\nPhrase: p\n- [ ] x <!-- check: ${sample[id]} -->\n`,
      );
      writeTree(directory.path, { ...sample.tree, 'TASKS.md': tasks.join('') });
      options = {
        project: await loadProject(directory.path, { PATH: process.env.PATH }),
        target: name,
        code: ['library/acme.base'],
        timeout: name === 'bitrix' ? 8 : 3,
      };
      inputs = loadInputs(options);
      ({ targetSession } = await openGrader(inputs, options));
    });
    afterAll(async () => {
      await targetSession.close();
      directory[Symbol.dispose]();
    });

    async function runTrial(id: string, { solved = true } = {}) {
      const task = inputs.tasks.find((candidate) => candidate.id === id);
      const start = buildReferenceStart(inputs, task);
      const files = solved ? applyReferenceSolution(inputs, task, start) : start;
      const solution = { task, start, files, dir: path.join(directory.path, 'solution-under-test'), skipped: [] };
      writeFiles(solution.dir, files);
      const observed = [inputs.target.inspect(solution), await targetSession.run(solution)];
      const findings = new Map(observed.flatMap((observation) => [...observation.findings]));
      const check = task.items[0].checks.find((candidate) => !isFileCheck(candidate));
      return { ...solution, findings, finding: findings.get(check) };
    }

    test('passes a correct solution, on every common item too', async () => {
      const { task, files, findings, finding } = await runTrial('works');
      expect(inputs.target.containsSolution(task, files)).toBe(true);
      expect(finding).toMatchObject({ answer: 'yes', evidence: expect.stringContaining('42') });
      const common = inputs.target.getCommonItems(task);
      expect(common.map(({ id }) => findings.get(id)?.answer)).toEqual(common.map(() => 'yes'));
    });

    test('fails the start, with a symptom that does not reveal the check', async () => {
      const { finding } = await runTrial('works', { solved: false });
      expect(finding).toMatchObject({ answer: 'no', symptom: expect.not.stringContaining('42') });
      expect(finding.symptom).toBeTruthy();
    });

    test('trials are isolated from each other, and do not modify the saved solution', async () => {
      const [first, second] = [await runTrial('traces'), await runTrial('traces')];
      expect([first.finding.answer, second.finding.answer]).toEqual(['yes', 'yes']);
      expect(computeInputDigest(readFiles(second.dir))).toBe(computeInputDigest(second.files));
    });

    test('a timeout is unverified', async () => {
      expect((await runTrial('hangs')).finding.answer).toBe('unverified');
    });

    test('a solver gets the start and a copy of the library, which is deleted when the session closes', async () => {
      const [task] = inputs.tasks;
      const start = buildReferenceStart(inputs, task);
      const { targetSession: ownSession } = await openGrader(inputs, options);
      onTestFinished(() => ownSession.close());
      const { files, readOnly } = await ownSession.prepare(task, start);
      const copy = readOnly[`${inputs.target.libraryDirectory}/acme.base`];
      expect(files).toEqual(start);
      expect(copy).not.toBe(inputs.codeDirectories[0]);
      expect(readdirSync(copy)).toEqual(readdirSync(inputs.codeDirectories[0]));
      await ownSession.close();
      expect(existsSync(copy)).toBe(false);
    });
  });
}
