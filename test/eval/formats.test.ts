import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { startOpenAiServer } from '../support/model-server.js';
import { createApiError, respondWithScriptedPick, createPhrases, createSkillFiles } from '../support/eval.js';

const SPECIAL_CHARACTERS_PHRASE = '<img src=x> & "q" | [a](b) ]]> \u001b[2J\ufffe\n# ёж -> beta';

async function runWithFormat(format: string) {
  const { env } = await startOpenAiServer((request) =>
    request.input.endsWith('error') ? createApiError(400, '<b>No</b>') : respondWithScriptedPick(request),
  );
  const cases = [
    { input: SPECIAL_CHARACTERS_PHRASE, expected: 'alpha' },
    ...createPhrases(1, 'alpha'),
    ...createPhrases(1, 'error', 'alpha'),
  ];
  const cwd = createTestDirectory({ ...createSkillFiles('alpha', cases), ...createSkillFiles('beta') });
  return runCli(['eval', '--format', format, '--max-errors', '1'], { cwd, env });
}

it('junit distinguishes a miss from an error, and escapes characters that are invalid in XML', async () => {
  const { stdout, status } = await runWithFormat('junit');
  expect(status).toBe(1);
  expect(stdout).toContain('<testsuites tests="3" failures="1" errors="1">');
  expect(stdout).toMatch(/<testsuite [^>]* skipped="0">/);
  expect(stdout).toContain(
    'name="&lt;img src=x&gt; &amp; &quot;q&quot; | [a](b) ]]&gt; \\u001b[2J\ufffd&#10;# ёж -&gt; beta"',
  );
  expect(stdout).toContain('<failure message="Expected alpha, got beta"/>');
  expect(stdout).toMatch(/<error message=".*&lt;b&gt;No/);
});

it('markdown renders a phrase as text', async () => {
  const html = new MarkdownIt({ html: true }).render((await runWithFormat('markdown')).stdout);
  expect(html).toContain('&lt;img src=x&gt; &amp; &quot;q&quot; | [a](b)');
  expect(html).not.toMatch(/<(img|a|b|h1)\b/);
  expect(html).toContain('<td>alpha</td>');
});

it('text escapes control characters', async () => {
  const { stdout } = await runWithFormat('text');
  expect(stdout).toContain('\\u001b[2J');
  expect(stdout).not.toContain('\u001b');
});

it('score prints only the number, with status 0 even below --min', async () => {
  expect(await runWithFormat('score')).toMatchObject({ stdout: '0.5', status: 0 });
});
