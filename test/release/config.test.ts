import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startOpenAiServer, TEST_KEY } from '../support/model-server.js';
import { PHRASE_COUNT, pickByCue, PREAMBLE, getSkillPath, SKILLS } from './project.js';
import { describeEachRelease, PACKAGE, defineFixture } from './releases.js';
import { packFixture, unpackFixture, createWorkspace } from './workspace.js';

const URL = 'http://127.0.0.1:1/v1';
const readPackageFile = (file: string) => readFileSync(path.join(PACKAGE, file), 'utf8');

const listKeyPaths = (value, getChildren = (child) => child): string[] =>
  Object.entries(getChildren(value) ?? {}).flatMap(([key, child]) => [
    key,
    ...listKeyPaths(child, getChildren).map((childPath) => `${key}.${childPath}`),
  ]);

defineFixture('config', async () => {
  const rules = [...readPackageFile('docs/rules.md').matchAll(/^\| `([\w-]+)` \| (error|warning|off)/gm)];
  const config = {
    $schema: './bxshef.schema.json',
    version: 1,
    lang: 'en',
    dir: 'set',
    code: ['lib/acme.lib'],
    prefix: 'acme',
    feedback: 'http://127.0.0.1:1/feedback',
    lint: {
      preset: 'standard',
      rules: Object.fromEntries(rules.map(([, rule]) => [rule, 'warning'])),
      ignore: ['Acme\\Lib\\Ignored*'],
      maxWarnings: 100,
      listingBudget: 9000,
      baseline: 'known.json',
    },
    eval: {
      provider: 'openai',
      model: 'configured',
      url: URL,
      reasoningEffort: 'low',
      requestTimeout: 90,
      retries: 0,
      concurrency: 2,
      repeat: 2,
      turns: 4,
      min: 0.25,
      minSkill: 0,
      maxErrors: 1,
      with: ['others'],
      cacheDir: 'answers',
    },
    stand: {
      portal: 'practice',
      docker: { root: '/opt/www', user: 'bitrix', cron: 'cron' },
      timeout: 60,
      restore: 'true',
      masks: ['option:main:dump_*'],
      allow: ['bitrix/js/acme'],
      temporary: ['upload/scratch'],
      caches: ['bitrix/own_cache'],
      keep: ['bitrix/own.php'],
      tasks: 'work/tasks.md',
      out: 'results',
      solverModel: 'solving',
      solverTimeout: 600,
      maxTurns: 30,
      maxCost: 1.5,
      maxTokens: 500_000,
      target: 'bitrix',
      practice: { mainVersion: '24.100.0', standIns: 'stand-ins' },
      project: { setup: 'true', network: true, env: ['NPM_TOKEN'], image: 'acme/tests' },
    },
  };
  const schemaKeys = listKeyPaths(JSON.parse(readPackageFile('bxshef.schema.json')), ({ properties }) => properties);
  expect(listKeyPaths(config, (child) => (typeof child === 'object' ? child : {}))).toEqual(
    expect.arrayContaining(schemaKeys),
  );
  const workspace = createWorkspace({
    ...Object.fromEntries(Object.entries(SKILLS).map(([name, text]) => [name.replace(/^skills/, 'set'), text])),
    '.bxshef.json': JSON.stringify(config, null, 2),
    'stand-ins/acme.crm/include.php': '<?php\n',
    'others/rival/SKILL.md': '---\nname: rival\ndescription: Wins each nightly job.\n---\n',
    'work/tasks.md': `${PREAMBLE}## 7. Mail\nPhrase: Send a letter.\nExpected skill: \`acme-mail\`\n- [ ] reads well\n`,
  });
  workspace.edit('set/acme-mail/SKILL.md', 'Call', 'Not `Acme\\Lib\\IgnoredOne` but `Acme\\Lib\\Clok`, or call');
  await workspace.run('lint --update-baseline');
  return packFixture(workspace, { url: URL });
});

defineFixture('lint-baseline', async () => {
  const workspace = createWorkspace(SKILLS);
  workspace.edit(
    getSkillPath('acme-mail'),
    'Call',
    'Use `Acme\\Lib\\Clok`, `Acme\\Lib\\Clock::today()` и [образец](нет.md). Call',
  );
  workspace.edit(getSkillPath('acme-cron'), 'name: acme-cron', 'name: Acme_Cron');
  await workspace.run('lint --ignore Other\\* --baseline known.json --update-baseline');
  return packFixture(workspace);
});

describeEachRelease((release) => {
  test('a config with every key and every rule loads, and applies to lint, eval and the stand', async () => {
    const model = await startOpenAiServer(pickByCue);
    const workspace = unpackFixture(
      release,
      'config',
      { BXSHEF_EVAL_KEY: TEST_KEY, BXSHEF_TRUST_CONFIG: '1' },
      { url: model.url },
    );
    workspace.edit('set/acme-cron/SKILL.md', 'Call', '`Acme\\Lib\\IgnoredTwo`, `Acme\\Lib\\Absent`. Call');

    const { lint, eval: evaluated } = await workspace.json('check', 'check');
    expect(lint.findings.filter(({ symbol }) => symbol)).toMatchObject([
      { symbol: 'Acme\\Lib\\Absent', severity: 'warning' },
    ]);
    expect(evaluated).toMatchObject({
      model: 'configured',
      trials: 2 * PHRASE_COUNT,
      gate: 'passed',
      min: 0.25,
      minSkill: 0,
    });
    expect(evaluated.thefts).toContainEqual(expect.objectContaining({ thief: 'rival', thiefKind: 'competitor' }));
    expect(model.requests[0].body).toMatchObject({ model: 'configured', reasoning_effort: 'low' });
    expect(workspace.has('answers')).toBe(true);
    expect((await workspace.json('stand plan, configured', 'stand plan')).tasks).toMatchObject([{ id: '7' }]);
  });

  test('a lint baseline hides its findings and no others, and an update keeps them', async () => {
    const workspace = unpackFixture(release, 'lint-baseline');
    const { entries } = JSON.parse(workspace.read('known.json'));
    const lint = 'lint --ignore Other\\* --baseline known.json';
    workspace.edit(getSkillPath('acme-price'), 'Call', 'Use `Acme\\Lib\\Clok` or call');

    const { baseline, errors, findings } = await workspace.json('lint, baseline', `${lint} --verbose`, 1);
    expect(baseline).toMatchObject({ hidden: entries.reduce((total, { count }) => total + count, 0), stale: 0 });
    expect(errors).toBe(1);
    expect(findings).toContainEqual(expect.objectContaining({ skill: 'acme-price', symbol: 'Acme\\Lib\\Clok' }));

    await workspace.run(`${lint} --update-baseline`);
    expect(JSON.parse(workspace.read('known.json')).entries).toEqual(expect.arrayContaining(entries));
  });
});
