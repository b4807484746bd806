import { expect, test } from 'vitest';
import { rewriteFeedbackUrl } from '../../../src/stand/workspace/feedback-url.js';
import { encodeWindows1251 } from '../../support/files.js';
import { CURL } from '../../support/stand.js';

test("the author's receiver is replaced in every skill, and the feedback skill's own call is allowed", () => {
  const [authorUrl, localUrl] = ['https://skills.example.org/v1/tickets', 'http://127.0.0.1:8787/feedback'];
  const createSkillFiles = (url: string) =>
    new Map([
      [
        'x-feedback/SKILL.md',
        encodeWindows1251(`Шлите так:\r\ncurl -s -X POST \\\r\n  "${url}" -d a=b\r\nСм. https://example.org/help.`),
      ],
      ['x-new-a/SKILL.md', Buffer.from(`Отзывы идут на ${url}. Курсы: curl https://example.org/rates`)],
    ]);
  expect(rewriteFeedbackUrl(localUrl, createSkillFiles(authorUrl))).toEqual({
    skills: createSkillFiles(localUrl),
    commands: [CURL, `curl -s -X POST "${localUrl}"`],
  });
});
