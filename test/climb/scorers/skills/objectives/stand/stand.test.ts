import { describe, expect, test } from 'vitest';
import { readEdit } from '../../../../../../src/climb/scorers/skills/edit.js';
import {
  loadSkillsContext,
  readHoldoutCases,
  type SkillsClimbConfig,
} from '../../../../../../src/climb/scorers/skills/config.js';
import { findEditViolation } from '../../../../../../src/climb/scorers/skills/objectives/stand/edit-rules.js';
import { startClaudeModel, createBashCall } from '../../../../../support/stand.js';
import { startOpenAiServer, type ModelRequest } from '../../../../../support/model-server.js';
import { canRunSuite } from '../../../../../support/system.js';
import { createDamagedExample, pickByDescription } from '../../../../damaged-example.js';
import { createExampleWithTasks, SKILL_HINT, OPTION_FILE, PHRASES, solveFlagTask } from '../../../flag-tasks.js';

const isForProposer = ({ input }: ModelRequest) => input.includes('## Your task');

describe.runIf(canRunSuite('practice'))('a climb on the stand, with the real Claude Code', () => {
  test('keeps the edit that removes a guess, and never scores an outage', { timeout: 400_000 }, async () => {
    const repo = createExampleWithTasks();
    const edits = [
      `sed -i 's/^description: Добавить настройку/description: Добавить опцию/' ${OPTION_FILE}; echo '${SKILL_HINT}' >> ${OPTION_FILE}`,
      `echo 'Пишите аккуратно.' >> ${OPTION_FILE}`,
      `echo '${SKILL_HINT}' >> ${OPTION_FILE}`,
    ];
    let isDown = true;
    const model = await startClaudeModel((request) => {
      if (!isForProposer(request))
        return isDown && request.raw.includes('Пишите аккуратно')
          ? [{ status: 400 }, { status: 400 }]
          : solveFlagTask(request);
      const stepCount = request.input.match(/^- step \d/gm)?.length ?? 0;
      return [createBashCall(`${edits[stepCount]}; grep -rl SECRET .; find . -type f`), `Edit number ${stepCount + 1}`];
    });
    const selector = await startOpenAiServer(pickByDescription);
    const env = { ...model.env, ...selector.env };
    const args = ['skills', '--objective', 'stand', '--yes', '--format', 'json'];

    const outageResult = await repo.climb(env, ...args);
    expect([outageResult.status, repo.steps('stand').length, repo.getGitStatus()], outageResult.stderr).toEqual([
      2,
      1,
      '',
    ]);
    expect(outageResult.stderr).toMatch(/Left out +no check answers 1\.2, 2\.2[^]+No score was measured/);

    isDown = false;
    const result = await repo.climb(env, ...args);
    // Of six items, the one about guesses fails at the start.
    expect(result.json()).toMatchObject({
      state: 'bar-reached',
      baseline: 0.8333,
      best: 1,
      holdout: { baseline: 0.8333, latest: 1 },
    });
    expect(repo.steps('stand').map(({ reason }) => reason)).toEqual([
      expect.stringContaining("scored 1, but eval's score falls"),
      expect.stringContaining('screened out'),
      undefined,
    ]);
    expect(result.json().report.sections).toContainEqual([`Changes in ${OPTION_FILE}`, [`Added: ${SKILL_HINT}`]]);
    expect(result.json().calls.total).toBe(model.sessions().length + selector.requests.length);
    expect(repo.git('diff', '--name-only', 'main')).toBe(OPTION_FILE);

    const proposerRequests = model.requests.filter(isForProposer);
    expect(proposerRequests[0]!.input).toMatch(/Guess: .*getBool[^]*Ticket on acme-new-option: Настройка/);
    const files = proposerRequests.at(-1)!.toolResults[0]!.text;
    expect(files).toContain('lib/acme.lib/lib/Config/Settings.php');
    expect(files).not.toMatch(/evals|TASKS|solutions|reference|\.git|\.belay/);
    const [heldOut] = readHoldoutCases(repo.path('.belay/stand')).tasks;
    expect(proposerRequests.filter(({ raw }) => raw.includes(PHRASES[heldOut!]) || raw.includes('SECRET-'))).toEqual(
      [],
    );
  });
});

test("a step on the bodies may change the Markdown of the climb's skills, and nothing else", async () => {
  const repo = createDamagedExample(({ write }) => write({ '.gitignore': '.belay\n' }));
  const editable = [{ name: 'acme-new-option', file: OPTION_FILE }];
  const plannedConfig = { cwd: '.', dir: 'skills', code: [], eval: {}, editable, phrases: [] };
  const setup = await loadSkillsContext(repo.context, 'stand', plannedConfig as unknown as SkillsClimbConfig);
  const text = repo.read(OPTION_FILE);
  const edits: [file: string, content: string, objection: string | undefined][] = [
    ['skills/acme-new-option/references/flags.md', SKILL_HINT, undefined],
    [OPTION_FILE, `${text}\n${PHRASES[1]}`, 'pastes a task'],
    [OPTION_FILE, text.replace('description:', 'allowed-tools: Bash\ndescription:'), 'frontmatter'],
    [OPTION_FILE, text.replace('Добавить', 'Завести'), 'eval is not set up to guard'],
    ['skills/acme-new-option/Flag.php', '<?php', 'only the Markdown'],
    ['skills/acme-new-agent/notes.md', SKILL_HINT, 'only the Markdown'],
    ['lib/acme.lib/include.php', '<?php', 'only the Markdown'],
  ];
  for (const [file, content, objection] of edits) {
    repo.write({ [file]: content });
    const violation = await findEditViolation(setup, await readEdit(setup.repository), [PHRASES[1]]);
    expect(violation, file).toEqual(objection && expect.stringContaining(objection));
    repo.git('stash', '--include-untracked');
  }
});
