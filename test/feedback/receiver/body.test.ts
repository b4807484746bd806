import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBody } from '../../../src/feedback/receiver/body.js';
import { RequestError } from '../../../src/feedback/request-error.js';
import { validateTicket } from '../../../src/feedback/validate.js';
import { encodeWindows1251 } from '../../support/files.js';
import { createTicket } from '../../support/feedback.js';

const PROPERTY_OPTIONS = { seed: 8787, numRuns: 400 };
const FORM_CONTENT_TYPE = 'application/x-www-form-urlencoded';
const parseAndValidate = async (body: string | Buffer, type = FORM_CONTENT_TYPE, encoding?: string) =>
  validateTicket(await parseBody(Buffer.from(body), type, encoding));
const character = fc.oneof(
  fc.constantFrom(...'&=+%;"{[\\\n\r яЁ😀'),
  fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
);
const text = fc.string({ unit: character, minLength: 10, maxLength: 60 }).map((inner) => `<${inner}>`);

test('any text arrives unchanged, as a form and as JSON', async () => {
  await fc.assert(
    fc.property(text, text, fc.array(text, { minLength: 1, maxLength: 4 }), async (title, body, helped) => {
      const expected = { category: 'CHAT', title, body, context: { skill: 's', helped } };
      const form = new URLSearchParams({ category: 'chat', title, body, skill: 's' });
      for (const item of helped) form.append('helped', item);
      expect(await parseAndValidate(form.toString())).toEqual(expected);
      expect(await parseAndValidate(JSON.stringify(expected))).toEqual(expected);
    }),
    PROPERTY_OPTIONS,
  );
});

test('any bytes give a ticket or a 400, never a crash', async () => {
  const valid = Buffer.from(JSON.stringify(createTicket()));
  const bodies = fc.oneof(
    fc.uint8Array({ maxLength: 200 }).map((bytes) => Buffer.from(bytes)),
    fc
      .tuple(fc.nat(valid.length - 1), fc.nat(255))
      .map(([offset, byte]) => Buffer.from(valid).fill(byte, offset, offset + 1)),
    fc.nat(valid.length).map((end) => valid.subarray(0, end)),
    fc
      .dictionary(fc.constantFrom('category', 'title', 'body', 'context'), fc.jsonValue())
      .map((fields) => JSON.stringify(createTicket(fields))),
    fc
      .dictionary(fc.constantFrom('skill', 'outcome', 'helped', 'main'), fc.jsonValue())
      .map((context) => JSON.stringify(createTicket({ context }))),
    fc
      .array(fc.constantFrom('%', '%f', '%ff', '&', '=', '__proto__', 'helped', 'context'))
      .map((parts) => parts.join('')),
  );
  const types = fc.constantFrom(FORM_CONTENT_TYPE, 'application/json', 'multipart/form-data; boundary=x', '');
  await fc.assert(
    fc.property(bodies, types, async (body, type) => {
      const result = await parseAndValidate(body, type).catch((error) => error);
      if (result instanceof RequestError) expect(result.status).toBe(400);
      else expect(Object.keys(result)).toEqual(['category', 'title', 'body', 'context']);
    }),
    { ...PROPERTY_OPTIONS, numRuns: 2000 },
  );
});

test('reads a file with a byte order mark', async () => {
  const json = JSON.stringify(createTicket());
  for (const body of [`\ufeff${json}\r\n`, Buffer.from(`\ufeff${json}`, 'utf16le')]) {
    expect(await parseAndValidate(body)).toEqual(createTicket());
  }
});

const escapeBytes = (bytes: Buffer) => bytes.toString('hex').replace(/../g, '%$&');
const formatForm = (title: Buffer, body: Buffer) =>
  `category=BUG&title=${escapeBytes(title)}&body=${escapeBytes(body)}&skill=acme-new-agent`;
const { context, ...fields } = createTicket();
const MULTIPART_CONTENT_TYPE = 'multipart/form-data; boundary=x';
const multipartBody = `${Object.entries({ ...fields, ...context })
  .map(([name, value]) => `--x\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`)
  .join('')}--x--\r\n`;

test.each([
  ['JSON', encodeWindows1251(JSON.stringify(createTicket())), FORM_CONTENT_TYPE],
  ['a form', formatForm(encodeWindows1251(fields.title), encodeWindows1251(fields.body)), FORM_CONTENT_TYPE],
  ['a multipart form', encodeWindows1251(multipartBody), MULTIPART_CONTENT_TYPE],
])("%s in windows-1251 needs a declared charset or the receiver's encoding", async (_, body, type) => {
  await expect(parseAndValidate(body, type)).rejects.toThrow(/not UTF-8.*--data-binary.*charset=windows-1251/);
  expect(await parseAndValidate(body, `${type}; charset=windows-1251`)).toEqual(createTicket());
  expect(await parseAndValidate(body, type, 'windows-1251')).toEqual(createTicket());
});

test("the receiver's encoding does not apply to UTF-8 text, even beside a field in a code page", async () => {
  const mixedForm = formatForm(encodeWindows1251(fields.title), Buffer.from(fields.body));
  expect(await parseAndValidate(mixedForm, FORM_CONTENT_TYPE, 'windows-1251')).toEqual(createTicket());
  expect(await parseAndValidate(multipartBody, MULTIPART_CONTENT_TYPE, 'windows-1251')).toEqual(createTicket());
});

test.each([
  ['{"title": "one", "title": "two"}', 'the key "title" occurs twice'],
  ['{"context": {"helped": "one", "helped": "two"}}', 'the key "helped" occurs twice'],
  ['body=one&body=two', 'The field "body" occurs twice'],
  ['skill=one&context.skill=two', 'The field "skill" occurs twice'],
  ['category=BUG&title=Steps&skill=s&body=Step 3 is wrong & step 4 is missing', 'Encode & as %26'],
])('refuses %s, which would lose a value', async (body, message) => {
  await expect(parseAndValidate(body)).rejects.toThrow(message);
});

test('describes the syntax error in invalid JSON', async () => {
  await expect(parseAndValidate('{"body": "\\Acme\\Lib"}')).rejects.toThrow('a backslash in a string must be doubled');
  await expect(parseAndValidate('['.repeat(60_000))).rejects.toThrow(RequestError);
});

test('uses the declared charset, and rejects a body that is not valid in it', async () => {
  const capitals = createTicket({ title: 'ОШИБКА', body: 'НЕТ КЛАССА АГЕНТА' });
  const bytes = encodeWindows1251(JSON.stringify(capitals));
  expect(await parseAndValidate(bytes, 'application/json; charset=windows-1251')).toEqual(capitals);
  await expect(parseAndValidate(bytes, 'application/json; charset=utf-8')).rejects.toThrow('not in utf-8');
  await expect(parseAndValidate(bytes, 'application/json; charset=ansi')).rejects.toThrow('unknown charset ansi');
});
