import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StateStore } from '../../../plugin/state/store.ts';
import { readLocations, workersOf } from '../../../plugin/task/locations.ts';
import { readSettings } from '../../../plugin/task/read-settings.ts';
import { sshTarget } from '../../../plugin/task/ssh-target.ts';
import { tempDir } from '../../support/files.ts';
import { anyText, holds } from '../../support/property.ts';

const PIN = `SHA256:${'a'.repeat(43)}`;
const settingsOf = (values: object) => readSettings(Object.entries(values)).settings;
const read = (locations: string, more = {}) => readLocations(settingsOf({ locations, ...more }));

test('reads lines as people type them', () => {
  const text = `# offices\r\n  São  Paulo=SSH://monitor@Host.example:2222/  \r\n\r\nHere = Local\rv6 = ssh://[::1] Key=id fingerprint=${PIN}\nAD = ssh://ana@corp@h`;
  expect(read(text)).toMatchObject({
    problems: [],
    lines: [
      { name: 'São Paulo', ssh: { user: 'monitor', host: 'host.example', port: 2222 } },
      { name: 'Here' },
      { name: 'v6', ssh: { user: undefined, host: '::1', port: 22, keyFile: 'id', fingerprint: PIN } },
      { name: 'AD', ssh: { user: 'ana@corp', host: 'h' } },
    ],
  });
});

test.each([
  ['Madrid', 'must be a name, = and a place'],
  ['Madrid =', 'must be a name, = and a place'],
  ['= local', 'must start with a name'],
  ['ssh://h key=id', 'must start with a name'],
  ['<b> = local', 'must start with a name'],
  [`${'n'.repeat(41)} = local`, 'must start with a name'],
  ['Madrid = host:22', 'must give local or an ssh:// address'],
  ['Madrid = tcp://host', 'must give local or an ssh:// address'],
  ['Madrid = ssh://host/path', 'must give local or an ssh:// address'],
  ['Madrid = ssh://[nonsense]', 'must give local or an ssh:// address'],
  ['Madrid = ssh://host:0', 'must give a port'],
  ['Madrid = ssh://me:hunter2@host', 'holds a password'],
  ['Madrid = ssh://host hunter2', 'may have only key=FILE'],
  ['Madrid = ssh://host key=a key=b', 'may have only key=FILE'],
  ['Madrid = ssh://host fingerprint=MD5:aa', 'must give the fingerprint'],
  ['Madrid = local key=a', 'has something after local'],
  ['MALAGA = local', 'repeats the name MALAGA'],
])('refuses %s by its number', (line, why) => {
  const { problems } = read(`Málaga = local\n\n${line}`);
  expect(problems).toEqual([expect.stringContaining(`locations, line 3, ${why}`)]);
  expect(problems.join()).not.toContain('hunter2');
});

test('takes 20 locations, and no quorum that they cannot reach', () => {
  const lines = (count: number) => Array.from({ length: count }, (_, n) => `L${n} = local`).join('\n');
  expect(read(lines(20)).problems).toEqual([]);
  expect(read(lines(5000)).problems).toEqual(['locations, line 21, is one too many: a task has at most 20.']);
  expect(read(lines(2), { location_mode: 'all', locations_down: 3 }).problems).toEqual([
    'locations_down is 3, but locations has only 2.',
  ]);
});

test('every line that is not blank or a comment is read or refused', () =>
  holds(
    fc.property(anyText, fc.constantFrom('', '= local', '= ssh://'), anyText, (...parts) => {
      const written = parts.join('').replace(/[\r\n]/g, '');
      const { lines, problems } = readLocations({ locations: written, location_mode: 'all', locations_down: 0 });
      expect(lines.length + problems.length).toBe(/^\s*(?:#|$)/.test(written) ? 0 : 1);
    }),
  ));

test("a location logs in as the task does, unless its line says otherwise, and the task's pin is for its host alone", async () => {
  const settings = settingsOf({
    locations: 'Old = ssh://old\nNew = ssh://monitor@new:2222',
    ssh_address: 'old',
    ssh_host_key: PIN,
    ssh_credential: btoa(JSON.stringify({ user: 'stored', password: 'pw' })),
  });
  const state = new StateStore(tempDir());
  const targets = workersOf(settings).map(({ name, ssh }) => ssh && sshTarget({ name, ssh }, settings, '/keys', state));
  expect(await Promise.all(targets)).toMatchObject([
    { host: 'old', port: 22, user: 'stored', password: 'pw', hostKey: { expected: PIN } },
    { host: 'new', port: 2222, user: 'monitor', password: 'pw', hostKey: { expected: undefined } },
  ]);
});
