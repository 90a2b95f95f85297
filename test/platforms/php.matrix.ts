import { readdirSync } from 'node:fs';
import { describe } from 'vitest';
import { newerPhp } from '../../scripts/environment/newer-php.ts';
import { usePhp } from '../support/view.ts';

// Current consoles run on PHP 8.4. The page's tests fail on any warning, so also on one of a deprecation.
usePhp(await newerPhp());
for (const file of readdirSync(new URL('../e2e', import.meta.url)).filter((name) => name.startsWith('view-'))) {
  describe(`${file} on PHP 8.4`, async () => void (await import(`../e2e/${file.replace(/\.ts$/, '')}.ts`)));
}
