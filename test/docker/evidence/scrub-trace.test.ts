import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { scrubTrace } from '../../../docker/evidence/scrub-trace.ts';
import { withoutTokens } from '../../../docker/evidence/tokens.ts';
import { holds } from '../../support/property.ts';

const [BODY, LOGO, BLOB] = ['a', 'b', 'c'].map((letter) => letter.repeat(40));
const JPEG = Buffer.from('ffd8ffe000', 'hex');

/** The files of a scrubbed trace that had these events and other files, as text. */
function scrubbed(events: object[], files: Record<string, string | Buffer> = {}, secrets: string[] = []) {
  const all = { '0-trace.trace': events.map((event) => JSON.stringify(event)).join('\n'), ...files };
  const zip = zipSync(Object.fromEntries(Object.entries(all).map(([name, content]) => [name, Buffer.from(content)])));
  const entries = Object.entries(unzipSync(scrubTrace(zip, secrets)));
  return Object.fromEntries(entries.map(([name, bytes]) => [name, Buffer.from(bytes).toString('latin1')]));
}

const exchange = (request: object, response: object = {}) => ({
  type: 'resource-snapshot',
  snapshot: { request: { url: 'https://app1.shop.test/', ...request }, response },
});

test('a secret goes however a request spells it, and so does the hash of the body that held it', () => {
  holds(
    fc.property(fc.stringMatching(/^[!-~]{10,30}$/), (secret) => {
      const spellings = [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1), btoa(secret)];
      const events = [exchange({ url: `https://shop.test/?p=${spellings[1]}`, postData: { _sha1: `${BODY}.txt` } })];
      const files = scrubbed(
        [...events, { type: 'before', params: { value: secret } }],
        { [`resources/${BODY}.txt`]: spellings.join('\n') },
        [secret],
      );
      for (const text of [...spellings, BODY]) expect(Object.entries(files).join()).not.toContain(text);
      const [request = ''] = String(files['0-trace.trace']).split('\n');
      expect(files).toHaveProperty([`resources/${JSON.parse(request).snapshot.request.postData._sha1}`]);
    }),
    50,
  );
});

test('what the site issued goes from headers, cookies, storage, logs and pages, and its host and words stay', () => {
  const headers = [
    { name: 'Cookie', value: 'theme=dark; sid=abc123XYZ789%3D' },
    { name: 'Authorization', value: 'Basic YW5uOnB3' },
    { name: 'Accept', value: 'text/html' },
  ];
  const cookie = { name: 'set-cookie', value: 'short=x1; Domain=.app1.shop.test' };
  const state = {
    cookies: [{ name: 'a', value: 'dark' }],
    origins: [{ localStorage: [{ name: 'u', value: 'jwt.0123456789' }] }],
  };
  const files = scrubbed(
    [
      exchange({ headers }, { headers: [cookie] }),
      { type: 'after', result: state },
      { type: 'log', message: '  cookie: short=x1' },
      { type: 'context-options', options: { httpCredentials: { username: 'ann', password: 'pw' } } },
    ],
    {
      'resources/page.html': '<p class="dark">abc123XYZ789= jwt.0123456789</p><input name="_csrf" value="f00dfeed42">',
    },
  );
  expect(files['resources/page.html']).toBe('<p class="dark">*** ***</p><input name="_csrf" value="***">');
  expect(files['0-trace.trace']).not.toMatch(/abc123|YW5u|x1|dark|jwt|"pw"/);
  expect(files['0-trace.trace']).toMatch(/https:\/\/app1\.shop\.test\/.*text\/html.*"ann"/s);
});

test("the trace's own keys stay, even where a secret is part of them", () => {
  const event = { type: 'before', callId: 'call@12', pageId: 'page@12', title: 'call@12 before' };
  const [line] = Object.values(scrubbed([event], {}, ['call@12', 'page', 'before']));
  expect(JSON.parse(String(line))).toEqual({ ...event, title: '*** ***' });
});

test("the site's images stay, other binary files go, and the film stays only where there is no secret", () => {
  const events = [
    exchange({}, { content: { mimeType: 'image/jpeg', _file: `resources/${LOGO}.jpeg` } }),
    { type: 'screencast-frame', file: 'screencast/1.jpeg' },
  ];
  const files = {
    [`resources/${LOGO}.jpeg`]: JPEG,
    [`resources/${BLOB}.bin`]: Buffer.alloc(3),
    'screencast/1.jpeg': JPEG,
  };
  expect(Object.keys(scrubbed(events, files))).toEqual([
    `resources/${LOGO}.jpeg`,
    'screencast/1.jpeg',
    '0-trace.trace',
  ]);
  const withSecret = scrubbed(events, files, ['hunter2']);
  expect(Object.keys(withSecret)).toEqual([`resources/${LOGO}.jpeg`, '0-trace.trace']);
  expect(withSecret['0-trace.trace']).not.toContain('screencast');
});

test('a trace that cannot be read is refused', () => {
  expect(() => scrubTrace(Buffer.from('no zip'), [])).toThrow();
  expect(() => scrubbed([], { 'test.trace': '{"cut' })).toThrow();
});

test.each([
  ['{"error":"expired","access_token":"eyJhbGci0iJ9.e30"}', '{"error":"expired","access_token":"***"}'],
  ['Bad request: ?a=1&session_id=0a1b2c3d4e', 'Bad request: ?a=1&session_id=***'],
  ['Authorization: Bearer 0a1b2c3d4e was refused', 'Authorization: Bearer *** was refused'],
  ['Invalid token: signature mismatch', 'Invalid token: signature mismatch'],
])('in a log, %s is kept as %s', (text, kept) => expect(withoutTokens(text)).toBe(kept));
