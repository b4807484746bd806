import { expect, test } from 'vitest';
import { parseProposal } from '../../../../../../src/climb/scorers/skills/objectives/eval/model-response.js';

test.each([
  ['Does a job: see {this}.', { a: 'Does a job: see {this}.' }],
  ['"Does a job."', { a: 'Does a job.' }],
  ['Here is my proposal:\n\nDoes a job.', { a: 'Does a job.' }],
  ['```yaml\nname: a\ndescription: "Does a job."\n```', { a: 'Does a job.' }],
  ['{"description": "Does a job."}', { a: 'Does a job.' }],
  ['Sure.\n```json\n{"skill": "b", "description": "Does a job."}\n```', { b: 'Does a job.' }],
  ['{"idea": "x", "descriptions": {"a": "One.", "b": {"description": "Two."}}}', { a: 'One.', b: 'Two.' }],
  ['[{"name": "a", "new_description": "One."}, {"name": "b", "description": "Two."}]', { a: 'One.', b: 'Two.' }],
  ['{"edits": [{"skill": "a", "description": "Cut sh', {}],
  ['{"idea": "none"}', {}],
])('parses a proposal from %j', (answer, expected) => {
  expect(Object.fromEntries(parseProposal(answer, ['a', 'b'], 'a').descriptions)).toEqual(expected);
});
