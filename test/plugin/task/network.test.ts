import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readNetwork } from '../../../plugin/task/network.ts';
import { makeAuthority } from '../../support/certificates.ts';
import { anyText, holds } from '../../support/property.ts';

const read = (settings: Partial<Parameters<typeof readNetwork>[0]>) =>
  readNetwork({ ca_bundle: '', proxy: '', browser: 'chromium', ...settings });

test.each([
  ['proxy.test:3128', { scheme: 'http', host: 'proxy.test', port: 3128 }, []],
  ['HTTPS://proxy.test/', { scheme: 'https', host: 'proxy.test', port: 443 }, []],
  ['socks5://[fd00::1]', { scheme: 'socks5', host: 'fd00::1', port: 1080 }, []],
  ['http://ann:p%40ss@proxy:80', { host: 'proxy', login: 'ann:p@ss' }, ['p%40ss', 'p@ss']],
  ['http://ann:50%/@:#?@proxy:80', { host: 'proxy', login: 'ann:50%/@:#?' }, ['50%/@:#?']],
])('the proxy %s is read', (proxy, expected, secrets) => {
  expect(read({ proxy })).toMatchObject({ network: { proxy: expected }, secrets, problems: [] });
});

test.each([
  'ftp://proxy',
  'http://proxy:70000',
  'http://proxy/wpad.dat',
  'http://ann:hunter2',
  'socks5://ann:hunter2@proxy',
  'constructor://proxy',
])('the proxy %s is refused without being quoted', (proxy) => {
  const { problems } = read({ proxy });
  expect(problems).toEqual([expect.stringMatching(/^proxy /)]);
  expect(problems[0]).not.toContain('hunter2');
});

test('any password, once URL-encoded, reaches the proxy as it was', () => {
  holds(
    fc.property(anyText, (text) => {
      const password = `x${text.toWellFormed()}`;
      const { network, secrets } = read({ proxy: `http://ann:${encodeURIComponent(password)}@proxy:3128` });
      expect(network.proxy?.login).toBe(`ann:${password}`);
      expect(secrets).toContain(password);
    }),
  );
});

test('a bundle is read through comments, repeats and joined lines, and all its faults are told at once', () => {
  const authority = makeAuthority();
  const { key, cert } = authority.selfSigned('shop.test');
  const bundle = `# Our root\n${authority.cert.replaceAll('\n', ' ')}${cert}${authority.cert}`;
  expect(read({ ca_bundle: bundle })).toMatchObject({
    network: { certificates: [authority.cert, cert] },
    problems: [],
  });

  expect(read({ ca_bundle: key + cert + cert.slice(0, 200), browser: 'firefox' }).problems).toEqual([
    'ca_bundle holds a private key. Give only the certificates.',
    'Certificate 2 of ca_bundle is damaged or incomplete.',
    expect.stringContaining('works with chromium only'),
  ]);
  expect(read({ ca_bundle: '/etc/ssl/ca.pem' }).problems).toEqual([expect.stringContaining('PEM certificates')]);
});
