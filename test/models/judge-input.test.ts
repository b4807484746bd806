import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { readImageSize } from '../../src/models/image-size.js';
import { createApiError } from '../support/eval.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { startMessagesServer, startOpenAiServer } from '../support/model-server.js';

/** The headers of images of 12 by 8001 pixels. */
const HEADERS = [
  ['image/png', '89504e470d0a1a0a0000000d494844520000000c00001f41'],
  ['image/gif', '4749463839610c00411f'],
  ['image/jpeg', 'ffd8ffe000040000ffc400040000ffffc2001108' + '1f41000c'],
  ['image/webp', '5249464600000000574542505650385800000000000000000b0000401f00'],
  ['image/webp', '524946460000000057454250565038200000000000000' + '09d012a0c00411f'],
  ['image/webp', '5249464600000000574542505650384c000000002f0b00d007'],
] as const;

function createProject() {
  const cwd = createTestDirectory({ 'rubric.md': 'Clear layout.' });
  writeFileSync(path.join(cwd, 'page.png'), Buffer.from(HEADERS[0][1], 'hex'));
  return cwd;
}

const JUDGE_ARGUMENTS = ['climb', 'judge', '--rubric', 'rubric.md', 'page.png'];

it.each(HEADERS)('reads the size of %s from %s', (mediaType, header) => {
  const data = Buffer.from(header, 'hex');
  expect(readImageSize({ mediaType, data })).toEqual({ width: 12, height: 8001 });
  expect(readImageSize({ mediaType, data: data.subarray(0, 9) })).toBeUndefined();
});

it("refuses an image over Anthropic's pixel limit by name, with no request", async () => {
  const { env, requests } = await startMessagesServer(() => '{"score": 50}');
  const { status, stderr } = await runCli([...JUDGE_ARGUMENTS, '--provider', 'anthropic'], {
    cwd: createProject(),
    env,
  });
  expect([status, stderr, requests]).toEqual([2, expect.stringMatching(/page\.png is 12x8001 pixels.*8000/), []]);
});

it('names the file when another endpoint rejects the image', async () => {
  const { env } = await startOpenAiServer(() => createApiError(400, 'Image dimensions exceed max allowed size'));
  const { status, stderr } = await runCli(JUDGE_ARGUMENTS, { cwd: createProject(), env });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/page\.png: .*Image dimensions exceed/)]);
});

it("sends the same request and writes the same notes for the proposer in the user's other language", async () => {
  const { env, requests } = await startOpenAiServer(() => '{"score": 50, "notes": ["Add a title."]}');
  const notes: string[] = [];
  for (const language of ['en', 'ru']) {
    const cwd = createProject();
    await runCli(JUDGE_ARGUMENTS, { cwd, env: { ...env, BXSHEF_LANG: language } });
    notes.push(readFileSync(path.join(cwd, '.belay/judge-notes.md'), 'utf8'));
  }
  expect(notes[1]).toBe(notes[0]);
  expect(requests[1].raw).toBe(requests[0].raw);
});
