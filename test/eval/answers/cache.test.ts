import { appendFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli, startCli } from '../../support/cli.js';
import { writeTree } from '../../support/files.js';
import { withholdResponse, startOpenAiServer } from '../../support/model-server.js';
import {
  createApiError,
  runEvalAsJson,
  createLatch,
  respondWithScriptedPick,
  createSkillFiles,
  createTwoSkillProject,
} from '../../support/eval.js';

const CACHE_ARGUMENTS = ['--cache-dir', 'cache'];

describe('--cache-dir', () => {
  it('reuses answers, never errors, and counts what it reused', async () => {
    const server = await startOpenAiServer((request) =>
      request.index === 0 ? createApiError(400, 'No') : respondWithScriptedPick(request),
    );
    const cwd = createTwoSkillProject(3);
    expect((await runEvalAsJson(cwd, server.env, ...CACHE_ARGUMENTS)).json()).toMatchObject({ errors: 1, cached: 0 });
    const [file] = readdirSync(path.join(cwd, 'cache'));
    appendFileSync(path.join(cwd, 'cache', file), '\n{"version":1,"key":"torn');
    const second = await runCli(['eval', '--repeat', '2', ...CACHE_ARGUMENTS], { cwd, env: server.env });
    expect(second.stdout).toContain('2 trials cached; 4 requests; tokens: 400 in, 40 out');
    expect((await runEvalAsJson(cwd, server.env, '--repeat', '2', ...CACHE_ARGUMENTS)).json()).toMatchObject({
      hits: 6,
      cached: 6,
    });
    expect(server.requests).toHaveLength(7);

    appendFileSync(path.join(cwd, 'cache', file), '\n{"version":2}');
    expect((await runEvalAsJson(cwd, server.env, ...CACHE_ARGUMENTS)).stderr).toContain('newer bxshef');
  });

  it("misses the cache for another model or endpoint, or after an edit to any skill's description", async () => {
    const [first, second] = [
      await startOpenAiServer(respondWithScriptedPick),
      await startOpenAiServer(respondWithScriptedPick),
    ];
    const cwd = createTwoSkillProject();
    await runEvalAsJson(cwd, first.env, ...CACHE_ARGUMENTS);
    await runEvalAsJson(cwd, first.env, ...CACHE_ARGUMENTS, '--model', 'other');
    await runEvalAsJson(cwd, second.env, ...CACHE_ARGUMENTS);
    writeTree(cwd, createSkillFiles('beta', undefined, { description: 'Edited.' }));
    await runEvalAsJson(cwd, first.env, ...CACHE_ARGUMENTS);
    expect([first.requests.length, second.requests.length]).toEqual([3, 1]);
  });
});

describe('an interrupted run', () => {
  async function interruptAfterThreeAnswers(signal: NodeJS.Signals) {
    const hangLatch = createLatch();
    const { env } = await startOpenAiServer((request) => {
      if (request.index !== 3) return respondWithScriptedPick(request);
      hangLatch.open();
      return withholdResponse;
    });
    const cwd = createTwoSkillProject(5);
    const cli = startCli(['eval', '--concurrency', '1'], { cwd, env });
    await Promise.race([hangLatch.opened, cli]);
    cli.kill(signal);
    return { cwd, env, ended: await cli };
  }

  it.each(['SIGINT', 'SIGKILL'] as const)('resumes once after %s, and leaves no checkpoint', async (signal) => {
    const { cwd, env, ended: exitResult } = await interruptAfterThreeAnswers(signal);
    expect(exitResult).toMatchObject(signal === 'SIGINT' ? { exitCode: 2, stdout: '' } : { signal });
    expect((await runEvalAsJson(cwd, env)).json()).toMatchObject({ hits: 5, resumed: 3, usage: { requests: 2 } });
    expect((await runEvalAsJson(cwd, env)).json()).toMatchObject({ resumed: 0, cached: 0, usage: { requests: 5 } });
    expect(readdirSync(cwd)).toEqual(['skills']);
  });

  it('restarts after an edit, or with --fresh', async () => {
    const { cwd, env } = await interruptAfterThreeAnswers('SIGINT');
    writeTree(cwd, createSkillFiles('beta', undefined, { description: 'Edited.' }));
    expect((await runEvalAsJson(cwd, env)).json().resumed).toBe(0);
    writeTree(cwd, createSkillFiles('beta'));
    expect((await runEvalAsJson(cwd, env, '--fresh')).json().resumed).toBe(0);
  });

  it('does not fail if the checkpoint cannot be written', async () => {
    const cwd = createTwoSkillProject();
    writeTree(cwd, { '.bxshef': 'a file in the way' });
    expect((await runEvalAsJson(cwd, (await startOpenAiServer(respondWithScriptedPick)).env)).status).toBe(0);
  });
});
