import { expect, test } from 'vitest';
import { locateQuote } from '../../../src/stand/grading/judge/quotes.js';
import { buildJudgeContext } from '../../../src/stand/grading/judge/context.js';
import { projectPrompts } from '../../../src/stand/targets/project/prompts.js';
import { startOpenAiServer } from '../../support/model-server.js';
import { createBareProject } from '../../support/stand.js';

const ANSWER = '## Plan\n- **Prune** in [March](https://example.org), for 10–15 days\n  and «never» later…\n42';
const judgeContext = buildJudgeContext(projectPrompts, {
  files: new Map(),
  outputs: new Map([['answer', ANSWER]]),
  prose: true,
});

test.each([
  ['prune in March, for 10 - 15 days.', 2],
  ['15 days and "never" later...', 2],
  ['42', 4],
  ['Prune in April', undefined],
  ['for 10-16 days', undefined],
  ['days', undefined],
])('the quote %j is on line %s', (quote, line) => {
  expect(locateQuote(judgeContext, 'run:answer', quote)?.split(':')[2]).toBe(line?.toString());
});

test('operators in code are not normalized as Markdown markers', () => {
  const codeContext = buildJudgeContext(projectPrompts, {
    files: new Map([['a.js', Buffer.from('total = price ** count;')]]),
  });
  expect(locateQuote(codeContext, 'a.js', 'total = price ** count;')).toBeDefined();
  expect(locateQuote(codeContext, 'a.js', 'total = price * count;')).toBeUndefined();
});

test.each([
  ['all of the solution', 'small', ['no', 'yes', 'unverified']],
  ['a part of the solution', 'large\n'.repeat(50_000), ['unverified', 'unverified', 'unverified']],
])('an absence counts only if the judge saw everything: %s', async (_name, content, expected) => {
  const tasks = '## 1. A\nPhrase: x\n- [ ] has a retry\n- [ ] does not call eval\n- [ ] has a cache\n';
  const answers = ['no', 'yes', 'yes'].map((answer, index) => ({ id: index + 1, answer, quote: '' }));
  const judge = await startOpenAiServer(() => JSON.stringify({ answers }));
  const { attempts } = await createBareProject(tasks, { 'solutions/1/a.js': content }).run({ judge: true }, judge.env);
  expect(attempts[0].items.map(({ answer }) => answer)).toEqual(expected);
});
