import type { Files } from '../files/files.js';

/** Matches a curl command up to its URL, across continued lines. */
const CURL_CALL = /\bcurl\b(?:[^\n`]|(?<=\\\r?)\n)*?(https?:\/\/[^\s"'`\\)]+)["']?/g;
const HTTP_URL = /https?:\/\/[^\s"'`\\)>]*[^\s"'`\\)>.,;:]/g;

export function isFeedbackSkill(name: string): boolean {
  return /(^|-)feedback$/.test(name);
}

/**
 * Returns `skills` with the author's receiver URL replaced by `url`, and the prefixes of the feedback skill's curl
 * commands, which are the only commands to allow.
 */
export function rewriteFeedbackUrl(url: string, skills: Files): { skills: Files; commands: string[] } {
  const findCurlCalls = (files: Files): RegExpExecArray[] =>
    [...files]
      .filter(([name]) => isFeedbackSkill(name.split('/')[0]!) && name.endsWith('.md'))
      .flatMap(([, content]) => [...content.toString('latin1').matchAll(CURL_CALL)]);
  const receiverUrls = new Set(findCurlCalls(skills).map(([, receiverUrl]) => receiverUrl));
  const rewritten = new Map(
    [...skills].map(([name, content]) => {
      // Latin-1 preserves every byte, whatever the file's encoding.
      const text = content
        .toString('latin1')
        .replace(HTTP_URL, (matchedUrl) => (receiverUrls.has(matchedUrl) ? url : matchedUrl));
      return [name, Buffer.from(text, 'latin1')];
    }),
  );
  const commands = findCurlCalls(rewritten)
    .map(([command]) => command.replace(/\s*\\\r?\n\s*/g, ' '))
    // A prefix that contains a placeholder or a wildcard cannot be used as a permission rule.
    .filter((command) => /^[\w\s"':/.;=-]+$/.test(command));
  return { skills: rewritten, commands: [...new Set([`curl -sS -m 30 -X POST ${url}`, ...commands])] };
}
