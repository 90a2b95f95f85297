import { writeFile } from 'node:fs/promises';
import { currentDefinition, DEFINITION_FILE } from './package/manifest.ts';

await writeFile(DEFINITION_FILE, currentDefinition());
