import { inject, onTestFinished } from 'vitest';
import { launchSite, type SiteOptions } from '../../scripts/environment/site.ts';
import { CONTRACT_IMAGE, docker } from './engine.ts';

/** Runs a Node server, which listens on `process.env.PORT`, in a container for the current test. Returns its URL. */
export async function startSite(serverSource: string, options?: SiteOptions): Promise<string> {
  const site = await launchSite(docker, CONTRACT_IMAGE, serverSource, options);
  onTestFinished(site.stop);
  return site.url;
}

/** The demo shop of examples/shop, as containers reach it. One serves the whole run. */
export function shopUrl(): string {
  return inject('shopUrl');
}
