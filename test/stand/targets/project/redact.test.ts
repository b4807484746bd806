import { expect, test } from 'vitest';
import { findSecretValues, redactText } from '../../../../src/stand/targets/project/redact.js';

const TOKEN = 'ghp_0123456789abcdefghij';

test.each([
  ['REPO_URL', `https://${TOKEN}:x-oauth-basic@example.com/a.git`, TOKEN],
  ['DOWNLOAD_URL', 'https://example.com/a.zip?format=tarball&token=s3cret-value', 's3cret-value'],
  ['SECRET_URL', `https://example.com/${TOKEN}/npm/`, TOKEN],
  ['INDEX_URL', 'https://deploy:p%40ssword@example.com/', 'p@ssword'],
  ['INDEX_URL', 'https://deploy1:p%40ssword@example.com/', btoa('deploy1:p@ssword')],
])('the credential in %s=%s is redacted, and the rest is kept', (name, url, secret) => {
  const secrets = findSecretValues([[name, url]]);
  expect(redactText(`example.com deploy tarball ${secret}`, secrets)).toBe('example.com deploy tarball ***');
});
