import { X509Certificate } from 'node:crypto';
import { percentDecoded } from '../../docker/common/fallbacks.ts';
import type { Network, ProxySettings } from '../../docker/protocol/job-spec.ts';
import { readBypass } from './proxy-bypass.ts';
import type { Settings } from './settings.ts';

export interface ReadNetwork {
  network: Network;
  secrets: string[];
  problems: string[];
}

const MAX_CERTIFICATES = 200;
const DEFAULT_PORTS = { http: 80, https: 443, socks5: 1080 } as const;

/**
 * Reads the task's proxy, certificates and control address.
 * No problem quotes a setting: an address may hold a password, and a bundle a key.
 */
export function readNetwork(
  settings: Pick<Settings, 'ca_bundle' | 'proxy' | 'proxy_bypass' | 'control_url' | 'browser'>,
): ReadNetwork {
  const read: ReadNetwork = { network: {}, secrets: [], problems: [] };
  const bypass = readBypass(settings.proxy_bypass, read.problems);
  const proxy = settings.proxy ? readProxy(settings.proxy, read) : undefined;
  if (proxy && !bypass.some(({ host }) => host === '*')) read.network.proxy = { ...proxy, bypass };
  if (settings.control_url) read.network.controlUrl = readControlUrl(settings.control_url, read);
  if (!settings.ca_bundle) return read;

  read.network.certificates = readCertificates(settings.ca_bundle, read.problems);
  if (settings.browser !== 'chromium') {
    read.problems.push(
      `ca_bundle works with chromium only, since ${settings.browser} keeps its trust elsewhere. Choose chromium, or an image whose ${settings.browser} trusts the authority.`,
    );
  }
  return read;
}

function readCertificates(text: string, problems: string[]): string[] {
  if (/PRIVATE\s+KEY-----/.test(text)) problems.push('ca_bundle holds a private key. Give only the certificates.');
  const blocks = text.split(/-----BEGIN\s+CERTIFICATE-----/).slice(1);
  if (blocks.length === 0 || blocks.length > MAX_CERTIFICATES) {
    problems.push(
      `ca_bundle must hold 1 to ${MAX_CERTIFICATES} PEM certificates, from -----BEGIN CERTIFICATE----- on.`,
    );
    return [];
  }
  const certificates = blocks.flatMap((block, index) => {
    // Only the base64 counts, so that a bundle survives a form that joins or indents its lines.
    const base64 = /^([A-Za-z0-9+/=\s]*)-----END/.exec(block)?.[1] ?? '';
    try {
      return new X509Certificate(Buffer.from(base64, 'base64')).toString();
    } catch {
      problems.push(`Certificate ${index + 1} of ca_bundle is damaged or incomplete.`);
      return [];
    }
  });
  return [...new Set(certificates)];
}

function readControlUrl(text: string, { secrets, problems }: ReadNetwork): string | undefined {
  const url = /^https?:\/\/\S+$/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (url?.password) secrets.push(percentDecoded(url.password));
  if (!url) problems.push('control_url must be one address that starts with http:// or https://.');
  return url?.href;
}

function readProxy(text: string, { secrets, problems }: ReadNetwork): ProxySettings | undefined {
  // The login runs to the last @, so that a password needs no escaping.
  const [, written = 'http', userinfo, address = ''] = /^(?:(\w+):\/\/)?(?:(.*)@)?(.*)$/s.exec(text.trim()) ?? [];
  const [user = '', ...rest] = userinfo?.split(':') ?? [];
  const password = rest.join(':');
  if (password) secrets.push(...new Set([password, percentDecoded(password)]));

  const scheme = written.toLowerCase() as ProxySettings['scheme'];
  const [, name, ipv6, digits] = /^(?:([\w.-]+)|\[([\da-f:.]+)\])(?::(\d{1,5}))?\/?$/i.exec(address) ?? [];
  const [host, port] = [name ?? ipv6, Number(digits ?? DEFAULT_PORTS[scheme])];
  if (!Object.hasOwn(DEFAULT_PORTS, scheme) || !host || port < 1 || port > 65_535) {
    problems.push(
      'proxy must read http://host:port, or the same with https:// or socks5://; a login goes before the host as user:password@.',
    );
    return undefined;
  }
  if (scheme === 'socks5' && userinfo)
    problems.push('proxy cannot have a login with socks5://, as browsers send none.');
  return { scheme, host, port, login: userinfo ? `${percentDecoded(user)}:${percentDecoded(password)}` : undefined };
}
