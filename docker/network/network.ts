import { join } from 'node:path';
import type { JobFault } from '../protocol/job-fault.ts';
import type { JobSpec } from '../protocol/job-spec.ts';
import { playwrightProxyEnv, standardProxyEnv } from './local-proxy.ts';
import { proxyLocalhost } from './localhost-forwards.ts';
import { startRelay } from './proxy-relay.ts';
import { trust } from './trust.ts';
import { Upstream } from './upstream.ts';

/** A job's network settings: the certificates that it trusts, and its proxy. */
export interface OpenNetwork {
  /** For Playwright's environment. */
  env: Record<string, string>;
  /** With a proxy, each job begins with this. It rejects if the proxy is not there, before any test has run. */
  reachProxy?(): Promise<ProxyCheck>;
}

export interface ProxyCheck {
  /** Rejects if the proxy is dead. */
  ping(): Promise<void>;
  /** `listener` hears whenever the proxy fails a connection of the tests. It replaces that of an earlier job. */
  onTrouble(listener: (fault: JobFault) => void): void;
}

/** Sets up what the task asks for in the job's folder. Forwards and a proxy's relay last as long as the process. */
export async function openNetwork(
  dir: string,
  { network: { certificates, proxy } = {}, forwards = [] }: Pick<JobSpec, 'network' | 'forwards'>,
): Promise<OpenNetwork> {
  await proxyLocalhost(forwards);
  const env: Record<string, string> = {};
  if (certificates) env.NODE_EXTRA_CA_CERTS = await trust(certificates, join(dir, 'home'));
  if (!proxy) return { env };

  const upstream = new Upstream(proxy, certificates);
  let tell: (fault: JobFault) => void = () => {};
  const url = await startRelay(upstream, (fault) => tell(fault));
  const reachProxy = async (): Promise<ProxyCheck> => {
    (await upstream.connect()).destroy();
    return {
      ping: () => upstream.ping(),
      onTrouble: (listener) => {
        tell = listener;
      },
    };
  };
  const forNode = upstream.isSocks ? {} : standardProxyEnv(url, proxy.bypass);
  return { env: { ...env, ...playwrightProxyEnv(url, proxy.bypass), ...forNode }, reachProxy };
}
