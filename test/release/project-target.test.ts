import { parse } from 'csv-parse/sync';
import { describe, expect, test, vi } from 'vitest';
import { canRunSuite } from '../support/system.js';
import { SKILLS } from './project.js';
import { describeReleasesWith, defineFixture } from './releases.js';
import { packFixture, unpackFixture, createWorkspace, type ReleaseWorkspace } from './workspace.js';

const RESULTS = '.bxshef/stand/results.csv';
const TASKS = `## 1. Приветствие
Start: \`app\`
Tests: \`hidden/1\`
Changes: \`src\`
Fixture: \`data/names.txt\` -> \`input.txt\`
Phrase: Greet each name.
- [ ] greets <!-- check: run \`sh test/greet.sh\` prints "Hello, Анна" -->
- [ ] the set-up ran <!-- check: run \`cat generated.txt\` prints "ready" -->

## 2. Farewell
Start: task 1
Phrase: Say goodbye too.
- [ ] has both <!-- check: contains src/greet.sh "Hello" --> <!-- check: run \`sleep 2; sh src/farewell.sh\` prints "Bye" -->
`;
const FILES = {
  ...SKILLS,
  '.bxshef.json': JSON.stringify({
    dir: 'skills',
    stand: { target: 'project', project: { setup: 'echo ready > generated.txt' } },
  }),
  'TASKS.md': TASKS,
  'app/src/greet.sh': 'exit 1\n',
  'data/names.txt': 'Анна\n',
  'hidden/1/test/greet.sh': 'sh src/greet.sh < input.txt\n',
  'solutions/1/src/greet.sh': 'while read -r name; do echo "Hello, $name"; done\n',
  'solutions/2/src/farewell.sh': 'echo Bye\n',
};

const readRows = (workspace: ReleaseWorkspace) => parse(workspace.read(RESULTS), { bom: true, columns: true });

defineFixture('run-project-unfinished', async () => {
  const workspace = createWorkspace(FILES);
  const subprocess = workspace.start('stand run --solver reference');
  await vi.waitUntil(() => workspace.has(RESULTS) && readRows(workspace).length > 0, { timeout: 120_000, interval: 5 });
  subprocess.kill('SIGINT');
  await subprocess;
  expect(readRows(workspace).map(({ task }) => task)).toEqual(['1']);
  return packFixture(workspace);
});

describeReleasesWith('run-project-unfinished', (release) => {
  describe.runIf(canRunSuite('sandbox'))('on the project target', () => {
    test('an interrupted run is resumed from the stored solution of its first task', async () => {
      const workspace = unpackFixture(release, 'run-project-unfinished');
      const [storedRow] = readRows(workspace);
      const report = await workspace.json('stand run, project', 'stand run --resume');
      expect(report).toMatchObject({ run: storedRow.run, verdict: 'pass', score: 1, missing: [] });
      expect(readRows(workspace)).toMatchObject([storedRow, { task: '2', verdict: 'pass' }]);
      expect(await workspace.page()).toContain('Приветствие');
    });

    test('its stored solution is checked again, against a new item', async () => {
      const workspace = unpackFixture(release, 'run-project-unfinished');
      workspace.edit('TASKS.md', '- [ ] greets', '- [ ] has no loop <!-- check: lacks src "while" -->\n- [ ] greets');
      const { attempts } = await workspace.json('stand recheck, project', 'stand recheck latest', 1);
      const answers = Object.fromEntries(attempts[0].items.map(({ id, answer }) => [id, answer]));
      expect(answers).toEqual({ G1: 'yes', 1: 'no', 2: 'yes', 3: 'yes' });
    });
  });
});
