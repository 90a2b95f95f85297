import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../package.json' with { type: 'json' };

export const ROOT: string = fileURLToPath(new URL('..', import.meta.url));
export const DIST: string = join(ROOT, 'dist');
export const BUNDLE: string = join(DIST, 'pandora_playwright.cjs');
export const BINARY: string = join(DIST, 'pandora_playwright');

export const VERSION: string = manifest.version;
export const PLAYWRIGHT_VERSION: string = manifest.devDependencies['@playwright/test'];
