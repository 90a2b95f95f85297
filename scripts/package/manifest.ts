import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../project.ts';
import { definition } from './definition.ts';

export const MANIFEST: string = join(ROOT, 'disco-manifest');
export const DEFINITION_FILE: string = join(MANIFEST, 'discovery_definition.ini');

/** What the checked-in definition should hold. */
export function currentDefinition(): string {
  return definition(readFileSync(join(MANIFEST, 'example.spec.ts'), 'utf8'));
}
