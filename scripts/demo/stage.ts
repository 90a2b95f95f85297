import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { chromium } from '@playwright/test';
import { createShop } from '../../examples/shop/shop.ts';
import { DEFAULT_IMAGE } from '../../runner/image.ts';
import { onPath, show, succeeds } from '../command.ts';
import { dockerAt, hasImage } from '../environment/docker.ts';
import { ensureImages, FULL_IMAGE } from '../environment/images.ts';
import { launchShop } from '../environment/site.ts';
import { installTools } from '../environment/system-tools.ts';
import { runningEngine } from '../environment/test-engine.ts';

/** A running demo shop, and what it takes to run a test against it. */
export interface Stage {
  description: string;
  shopUrl: string;
  settings: Record<string, string>;
  flags: string[];
  close(): Promise<void>;
}

const DEMO_IMAGE = 'pandora-playwright:demo';
const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'chromium-headless-shell'];

/** `undefined` when no engine answers or no image can be had. */
export async function dockerStage(): Promise<Stage | undefined> {
  const host = await runningEngine();
  const image = host && (await findImage(host));
  if (!host || !image) return undefined;
  process.env.DOCKER_HOST = host;
  const { url, stop } = await launchShop(dockerAt(host), image);
  return {
    description: `in Docker, on ${image}`,
    shopUrl: url,
    settings: { docker_image: image },
    flags: [],
    close: stop,
  };
}

export async function hostStage(): Promise<Stage> {
  await ensureChromium();
  const shop = createShop().listen(0, '127.0.0.1');
  await once(shop, 'listening');
  return {
    description: "with this machine's Chromium, in no container",
    shopUrl: `http://127.0.0.1:${(shop.address() as AddressInfo).port}`,
    settings: {},
    flags: ['--no-container'],
    close: async () => void shop.close(),
  };
}

async function findImage(host: string): Promise<string | undefined> {
  const docker = dockerAt(host);
  for (const image of [DEFAULT_IMAGE, DEMO_IMAGE, FULL_IMAGE]) {
    if (await hasImage(docker, image)) return image;
  }
  console.log(`Building ${DEMO_IMAGE} from docker/Dockerfile. This is done once.`);
  if ((await show('docker', ['--host', host, 'build', '--tag', DEMO_IMAGE, 'docker'])) === 0) return DEMO_IMAGE;
  console.log("That failed. Trying the tests' image, which needs no registry.");
  return (await succeeds(ensureImages(docker))) ? FULL_IMAGE : undefined;
}

async function ensureChromium(): Promise<void> {
  if (existsSync(chromium.executablePath()) || CHROMIUM_NAMES.some(onPath)) return;
  // Debian's package comes first where we may install it, since it brings the libraries that the download lacks.
  if ((await installTools(['chromium-headless-shell'])).length === 0) return;
  if ((await show('npx', ['playwright', 'install', 'chromium'])) === 0) return;
  throw new Error('There is no Chromium, and none could be installed. Put one on PATH, or start Docker.');
}
