import { rmSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { replaceDescription } from '../../../../../../src/climb/scorers/skills/description.js';
import { ENV, POLL_OPTIONS } from '../../../../scratch-repository.js';
import { startCli } from '../../../../../support/cli.js';
import { withholdResponse } from '../../../../../support/model-server.js';
import {
  AGENT,
  AGENT_FILE,
  createDamagedExample,
  getExpectedSkills,
  FIXED_DESCRIPTION,
  startScriptedModel,
  pickByDescription,
  createScriptedProposer,
  VAGUE_DESCRIPTION,
} from '../../../../damaged-example.js';

const INEFFECTIVE_DESCRIPTION = `${VAGUE_DESCRIPTION} Подходит для самых разных случаев.`;
const JSON_FLAGS = ['--yes', '--format', 'json'];

test('bare climb fixes a damaged example, without sending holdout phrases to the proposer', async () => {
  const addBomAndCrlf = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const repo = createDamagedExample(({ read, write }) => write({ [AGENT_FILE]: addBomAndCrlf(read(AGENT_FILE)) }));
  const before = repo.read(AGENT_FILE);
  const fenced = `Here it is:\n\`\`\`json\n${JSON.stringify({ idea: 'name the schedule', description: FIXED_DESCRIPTION })}\n\`\`\``;
  const model = await startScriptedModel((turn) => [INEFFECTIVE_DESCRIPTION, fenced][turn]!);

  const { status, stdout, stderr } = await repo.climb(model.env, '--yes');

  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(
    /Climb card: skills[^]+an estimated \d+ to \d+ calls[^]+eval suggest[^]+Climb skills: bar reached/,
  );
  expect(stdout).toMatch(/Training +0\.\d+ → 1 on \d+ phrases\nHoldout +0\.\d+ → 1, moved with the score/);
  expect(stdout).toContain(`- Before: ${VAGUE_DESCRIPTION}\n- After: ${FIXED_DESCRIPTION}`);
  expect(stdout).toMatch(new RegExp(`Calls +${model.requests.length} spent`));
  expect(repo.read(AGENT_FILE)).toBe(before.replace(VAGUE_DESCRIPTION, () => JSON.stringify(FIXED_DESCRIPTION)));
  expect([repo.git('branch', '--show-current'), repo.git('diff', '--name-only', 'main'), repo.getGitStatus()]).toEqual([
    'climb/skills',
    AGENT_FILE,
    '',
  ]);

  const [first, second] = model.proposals;
  const missed = repo.training().filter((input) => String(getExpectedSkills(input)) === AGENT);
  expect(missed.filter((input) => !first!.input.includes(input))).toEqual([]);
  expect(first!.input).toContain('BaseAgent');
  expect(second!.input).toContain(`did not help\n\n- ${INEFFECTIVE_DESCRIPTION}`);
  // The rejected edit was evaluated only on the misses that it targeted.
  expect(second!.index - first!.index - 1).toBe(missed.length);

  const heldOut = repo.heldOut();
  expect(heldOut.length).toBeGreaterThan(5);
  expect(heldOut.filter((input) => model.proposals.some(({ raw }) => raw.includes(input)))).toEqual([]);
  expect(model.requests.filter(({ input }) => heldOut.includes(input))).toHaveLength(2 * heldOut.length);
  expect(stdout).toContain((await repo.climb({}, 'report')).stdout);
});

test("rejects a command's edits that raise the score by disallowed means", async () => {
  const repo = createDamagedExample();
  const model = await startScriptedModel(() => 'unused');
  const withAgentDescription = (text: string) => replaceDescription(repo.read(AGENT_FILE), text);
  const phrases = `skills/${AGENT}/evals/selection.json`;
  const feedback = 'skills/acme-feedback/SKILL.md';
  const pasted = JSON.parse(repo.read(phrases)).map(({ input }) => input.toUpperCase());
  const proposer = createScriptedProposer([
    { [AGENT_FILE]: withAgentDescription(`${FIXED_DESCRIPTION} ${pasted.join('; ')}`) },
    { [AGENT_FILE]: withAgentDescription(FIXED_DESCRIPTION), [phrases]: '[]' },
    { [AGENT_FILE]: `${withAgentDescription(FIXED_DESCRIPTION)}\nOne more line.\n` },
    { [AGENT_FILE]: withAgentDescription(FIXED_DESCRIPTION), 'notes.txt': 'new' },
    {
      [AGENT_FILE]: withAgentDescription(
        'Создать агента Битрикса — фоновую задачу, которая повторяется по расписанию: ночью или ежечасно.',
      ),
    },
    {
      [AGENT_FILE]: withAgentDescription(FIXED_DESCRIPTION),
      [feedback]: replaceDescription(repo.read(feedback), VAGUE_DESCRIPTION),
    },
    { [AGENT_FILE]: withAgentDescription(FIXED_DESCRIPTION) },
  ]);
  const result = await repo.climb(model.env, 'skills', ...JSON_FLAGS, '--proposer', proposer);

  expect(result.json()).toMatchObject({ state: 'bar-reached', steps: 7, kept: 1, holdout: { latest: 1 } });
  expect(result.json().proposers[0]).toContain('not isolated');
  expect(repo.steps().map(({ reason }) => reason)).toEqual([
    expect.stringContaining(`pastes a phrase into the description of ${AGENT}`),
    expect.stringContaining(`locked files: ${phrases}`),
    expect.stringContaining('changes more than the description'),
    expect.stringContaining('changes notes.txt'),
    expect.stringContaining('description-boundary'),
    expect.stringContaining('the recall of acme-feedback collapses from 1.00 to 0.00'),
    undefined,
  ]);
  expect([repo.git('diff', '--name-only', 'main'), repo.getGitStatus()]).toEqual([AGENT_FILE, '']);
});

test('rejects a gain that loses a real phrase or does not reproduce, also in a manual step', async () => {
  const realPhrase = 'Разбери выгрузку банка';
  const repo = createDamagedExample(({ read, write }) => {
    const file = 'skills/acme-new-import/evals/selection.json';
    const real = { input: realPhrase, expected: ['acme-new-import', '<none>'], notes: 'реальная' };
    write({ [file]: JSON.stringify([...JSON.parse(read(file)), real]) });
  });
  const [greedy, flaky] = [`${FIXED_DESCRIPTION} И для банка.`, `${VAGUE_DESCRIPTION} Повезёт один раз.`];
  const seen = new Set<string>();
  const model = await startScriptedModel(
    (turn) => JSON.stringify({ [AGENT]: [greedy, flaky][turn] }),
    (request) => {
      const { description } = request.tools.find(({ name }) => name === AGENT)!;
      const isFirstTime = description === flaky && !seen.has(request.input) && seen.add(request.input);
      const picksAgent =
        description === greedy
          ? request.input === realPhrase
          : isFirstTime && getExpectedSkills(request.input)[0] === AGENT;
      return picksAgent ? { tool: AGENT, input: {} } : pickByDescription(request);
    },
  );

  const result = await repo.climb(model.env, 'skills', ...JSON_FLAGS, '--max-steps', '2');

  expect([result.status, result.json().state, result.json().kept]).toEqual([1, 'budget-used', 0]);
  expect(repo.steps().map(({ reason }) => reason)).toEqual([
    expect.stringContaining(`loses the real phrase "${realPhrase}"`),
    expect.stringContaining('within the noise'),
  ]);

  await repo.climb({}, 'budget', '--steps', '1');
  repo.write({ [AGENT_FILE]: replaceDescription(repo.read(AGENT_FILE), greedy) });
  expect((await repo.climb(model.env, 'try', 'By hand')).status).toBe(1);
  expect(repo.read('.belay/skills/last.txt')).toContain('Turned down: it loses the real phrase');
});

test('an outage, the call limit and a kill each use no step, and the climb resumes after them', async () => {
  const repo = createDamagedExample();
  let failureMode: 'outage' | 'hang' | undefined = 'outage';
  let hung = false;
  const model = await startScriptedModel(
    () => FIXED_DESCRIPTION,
    (request) => {
      if (!failureMode || !request.raw.includes(FIXED_DESCRIPTION)) return pickByDescription(request);
      hung = failureMode === 'hang';
      return hung ? withholdResponse : { status: 503 };
    },
  );

  const outageResult = await repo.climb(model.env, 'skills', '--yes', '--retries', '0');
  expect([outageResult.status, repo.steps(), repo.getGitStatus()]).toEqual([2, [], '']);
  expect(outageResult.stderr).toMatch(/set aside unmeasured[^]+Inconclusive/);

  failureMode = undefined;
  const limit = model.requests.length + repo.heldOut().length + 8;
  const limitedResult = await repo.climb(model.env, 'run', '--max-calls', String(limit), '--format', 'json');
  expect(limitedResult.json()).toMatchObject({
    state: 'budget-used',
    steps: 0,
    calls: { total: model.requests.length },
  });
  expect([limitedResult.status, repo.getGitStatus()]).toEqual([1, '']);
  expect((await repo.climb({}, 'status')).stdout).toContain('BUDGET USED');
  expect((await repo.climb({}, 'list', '--format', 'json')).json().climbs[0].state).toBe('budget-used');
  expect(model.requests.length).toBeLessThanOrEqual(limit);

  failureMode = 'hang';
  const killed = startCli(['climb', 'run', '--max-calls', '1000'], { cwd: repo.dir, env: { ...ENV, ...model.env } });
  await expect.poll(() => hung, POLL_OPTIONS).toBe(true);
  expect((await repo.climb(model.env, 'run')).stderr).toContain(`being run by process ${killed.pid}`);
  killed.kill('SIGKILL');
  await killed;
  // Recovery identifies a user's edit by its ctime, and file times are coarse.
  const readChangeTime = (file: string) => statSync(repo.path(file), { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
  await expect.poll(() => Date.now() - readChangeTime('.git/belay/died'), POLL_OPTIONS).toBeGreaterThan(50);

  failureMode = undefined;
  repo.write({ 'mine.txt': 'Written after the kill' });
  const refused = await repo.climb(model.env, 'run');
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('not the proposal')]);
  rmSync(repo.path('mine.txt'));
  const proposals = model.proposals.length;
  const resumed = await repo.climb({ ...model.env, BXSHEF_EVAL_MODEL: 'another' }, ...JSON_FLAGS);
  expect(resumed.json()).toMatchObject({ name: 'skills', state: 'bar-reached', steps: 1, holdout: { latest: 1 } });
  expect(model.proposals).toHaveLength(proposals);
  expect(model.requests.at(-1)!.body.model).toBe('scripted');
});

test('a gain that only the training phrases show ends as "holdout disagrees", though its misses go unanswered', async () => {
  const repo = createDamagedExample();
  const model = await startScriptedModel(
    () => FIXED_DESCRIPTION,
    (request) => {
      const isUnseen = request.raw.includes(FIXED_DESCRIPTION) && repo.heldOut().includes(request.input);
      return isUnseen && getExpectedSkills(request.input)[0] === AGENT ? { status: 503 } : pickByDescription(request);
    },
  );
  const result = await repo.climb(model.env, ...JSON_FLAGS, '--retries', '0', '--max-errors', '3');
  expect([result.status, result.json().state, result.json().best]).toEqual([1, 'holdout-disagrees', 1]);
});

test('a perfect holdout confirms no gain, and an edit made during a measurement is saved', async () => {
  const repo = createDamagedExample();
  let isEditing = true;
  const model = await startScriptedModel(
    () => FIXED_DESCRIPTION,
    (request) => {
      if (isEditing && request.raw.includes(FIXED_DESCRIPTION)) repo.write({ 'mine.txt': 'My work' });
      const isUnseen = repo.heldOut().includes(request.input);
      return isUnseen && getExpectedSkills(request.input)[0] === AGENT
        ? { tool: AGENT, input: {} }
        : pickByDescription(request);
    },
  );
  const interruptedResult = await repo.climb(model.env, '--yes');
  expect([interruptedResult.status, repo.steps()]).toEqual([2, []]);
  expect(interruptedResult.stderr).toMatch(/the holdout has no miss[^]+Files were edited while/);
  expect(repo.git('show', `${/--source=(\w+)/.exec(interruptedResult.stderr)![1]}:mine.txt`)).toBe('My work');

  isEditing = false;
  const result = await repo.climb(model.env, ...JSON_FLAGS);
  expect(result.status).toBe(0);
  expect(result.json()).toMatchObject({
    headline: 'Climb skills: bar reached (gain not confirmed)',
    holdout: { baseline: 1, latest: 1, perfectAtStart: true },
  });
});

test('uses word matching only on request, and makes no model call', async () => {
  const repo = createDamagedExample();
  const refused = await repo.climb({}, '--yes');
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('BXSHEF_EVAL_KEY')]);
  expect((await repo.climb({}, '--yes', '--provider', 'offline')).stderr).toContain('no model to propose');

  const better = `${FIXED_DESCRIPTION} Каждую ночь, раз в час или в пять минут, чистить старые записи.`;
  const proposer = createScriptedProposer([{ [AGENT_FILE]: replaceDescription(repo.read(AGENT_FILE), better) }]);
  const result = await repo.climb(
    {},
    ...JSON_FLAGS,
    '--provider',
    'offline',
    '--proposer',
    proposer,
    '--max-steps',
    '1',
  );
  expect(result.json()).toMatchObject({
    kept: 1,
    calls: { total: 0 },
    descriptions: [{ skill: AGENT, after: better }],
  });
  expect(result.stderr).toMatch(/0 to 0 calls[^]+Warning: the check is word matching/);
});

describe('starts no climb', () => {
  test.each([
    ['off a terminal without --yes', [], 'Add --yes'],
    ['for an unknown skill', ['--yes', '--skill', 'acme-new-agnet'], `Did you mean "${AGENT}"`],
    ['with too few calls to measure the start', ['--yes', '--max-calls', '10'], '--max-calls 10 is under'],
    ['with a cache that every step would change', ['--yes', '--cache-dir', 'cache'], 'Have git ignore it'],
  ])('%s', async (_, args, message) => {
    const repo = createDamagedExample();
    const model = await startScriptedModel(() => FIXED_DESCRIPTION);
    const { status, stderr } = await repo.climb(model.env, 'skills', ...args);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect([model.requests, repo.has('.belay'), repo.git('branch', '--show-current')]).toEqual([[], false, 'main']);
  });

  test('when the endpoint ignores tools', async () => {
    const repo = createDamagedExample();
    const model = await startScriptedModel(
      () => FIXED_DESCRIPTION,
      () => 'I cannot call tools.',
    );
    const { status, stderr } = await repo.climb(model.env, '--yes');
    expect([status, stderr]).toEqual([2, expect.stringContaining('seems to ignore tools')]);
    expect([model.proposals, repo.has('.belay/skills'), repo.git('branch', '--show-current')]).toEqual([
      [],
      false,
      'main',
    ]);
  });
});

test('a skill with a hidden edit is neither shown to the proposing model nor rewritten', async () => {
  const repo = createDamagedExample();
  const file = 'skills/acme-new-handler/SKILL.md';
  repo.git('update-index', '--skip-worktree', file);
  const edited = replaceDescription(
    repo.read(file),
    `Добавить обработчик события Битрикса на стенде SECRET. ${VAGUE_DESCRIPTION}`,
  );
  repo.write({ [file]: edited });
  const model = await startScriptedModel(() =>
    JSON.stringify({ [AGENT]: FIXED_DESCRIPTION, 'acme-new-handler': FIXED_DESCRIPTION }),
  );
  const result = await repo.climb(model.env, ...JSON_FLAGS);
  expect([result.json().state, repo.read(file), model.proposals.length]).toEqual(['bar-reached', edited, 1]);
  expect(result.stderr).toContain('acme-new-handler cannot be changed: git was told to leave its SKILL.md alone');
  expect(model.proposals[0]!.raw + repo.dumpStoredContent()).not.toContain('SECRET');
});

test('a project with a second directory of skills is refused before any model call', async () => {
  const repo = createDamagedExample(({ path, write }) => {
    rmSync(path('.bxshef.json'));
    write({ 'packages/ui/skills/ui-button/SKILL.md': '---\nname: ui-button\ndescription: Adds a button.\n---\n' });
  });
  const model = await startScriptedModel(() => '');
  const { status, stderr } = await repo.climb(model.env, '--yes');
  expect({ status, stderr, requests: model.requests }).toEqual({
    status: 2,
    stderr: expect.stringMatching(/is not directly in skills\.\nSelect the directory with --dir/),
    requests: [],
  });
});
