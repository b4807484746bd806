import { describe, expect, test } from 'vitest';
import { AGENT_NAMES, AGENTS } from '../../../../../../src/agent/agents.js';
import { readHoldoutCases } from '../../../../../../src/climb/scorers/skills/config.js';
import { ENV, createScratchRepository } from '../../../../scratch-repository.js';
import { startScriptedAgent } from '../../../../../support/agents.js';
import { runCli } from '../../../../../support/cli.js';
import { canRunSuite } from '../../../../../support/system.js';

const SKILL_FILE = 'skills/shop-greet/SKILL.md';
const SKILL_HINT = 'A greeting ends with an exclamation mark.';
const PHRASES = { 1: 'Greet the buyer.', 2: 'Welcome the keeper.' };
const START = ['climb', '--objective', 'stand', '--yes', '--format', 'json', '--max-steps', '1'];

const formatTask = ([id, phrase]: [string, string], start: string) =>
  `## ${id}. A greeting\nStart: \`${start}\`\nTests: \`hidden\`\nPhrase: ${phrase}\nExpected skill: \`shop-greet\`\n` +
  '- [ ] it is cheerful <!-- check: run `sh test.sh` --> <!-- symptom: It sounds dull. -->\n';

const buildShopFiles = (start: string) => ({
  [SKILL_FILE]: `---\nname: shop-greet\ndescription: Write a greeting for the shop's visitors. Use when asked to greet or to welcome somebody. Not for farewells.\n---\n\n# Greet\n\nWrite greeting.txt.\n`,
  'TASKS.md': Object.entries(PHRASES)
    .map((entry) => formatTask(entry, start))
    .join('\n'),
  'hidden/test.sh': '# SECRET\ngrep -q ! greeting.txt && echo BXSHEF_TESTS_COMPLETE\n',
  'app/lib/Greeter.php': '<?php class Greeter {}\n',
});

describe.runIf(canRunSuite('practice'))('a climb on the stand of a project', { timeout: 400_000 }, () => {
  test.each([...AGENT_NAMES.map((name) => [name, 'app'] as const), ['claude', '.'] as const])(
    'is solved and proposed by %s, from the start %s',
    async (name, start) => {
      const repo = createScratchRepository(buildShopFiles(start));
      const isForProposer = ({ raw }) => raw.includes('## Your task');
      const searchAction = { run: 'grep -rl -e SECRET -e Hello . ; ls -R .belay; find . -name "*.php"' };
      const model = await startScriptedAgent(name, (request) =>
        isForProposer(request)
          ? [searchAction, { run: `echo '${SKILL_HINT}' >> ${SKILL_FILE}` }, 'Teach the mark']
          : [
              searchAction,
              { skill: 'shop-greet' },
              { run: `echo 'Hello${request.raw.includes(SKILL_HINT) ? '!' : ''}' > greeting.txt` },
            ],
      );

      const args = [...START, '--stand-target', 'project', '--solver', name, '--code', 'app/lib'];
      const result = await runCli(args, { cwd: repo.dir, env: { ...ENV, ...model.env } });

      expect(result.status, result.stderr).toBe(0);
      expect(result.json()).toMatchObject({
        state: 'bar-reached',
        baseline: 0.5,
        best: 1,
        holdout: { baseline: 0.5, latest: 1 },
        proposers: [expect.stringContaining(AGENTS[name].title)],
      });
      expect([repo.git('diff', '--name-only', 'main'), repo.getGitStatus()]).toEqual([SKILL_FILE, '']);

      // No session finds the hidden tests or an earlier solution, and every one finds the library.
      const searchOutputs = model.requests
        .filter(({ step }) => step === 1)
        .map(({ toolResults }) => toolResults[0]!.text);
      expect(searchOutputs.length).toBe(result.json().calls.total);
      expect(
        searchOutputs.filter((text) => /test\.sh|greeting\.txt|readings/.test(text) || !text.includes('Greeter.php')),
      ).toEqual([]);
      const proposerRequests = model.requests.filter(isForProposer).map(({ raw }) => raw);
      expect(proposerRequests[0]).toContain('It sounds dull.');
      expect(proposerRequests.join()).not.toContain(PHRASES[readHoldoutCases(repo.path('.belay/stand')).tasks[0]!]);
    },
  );
});

test('rejects cases that only a judge can answer, before any model call', async () => {
  const evals = { skill_name: 'shop-greet', evals: [{ id: 1, prompt: 'Greet me.', expectations: ['It is kind'] }] };
  const repo = createScratchRepository({
    [SKILL_FILE]: buildShopFiles('.')[SKILL_FILE],
    'skills/shop-greet/evals/evals.json': JSON.stringify(evals),
  });
  const { status, stderr } = await repo.cli(...START.slice(1));
  expect([status, stderr, repo.has('.belay')]).toEqual([2, expect.stringContaining('and a check answers'), false]);
});
