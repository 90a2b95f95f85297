import { dirname } from 'node:path';
import { Script } from 'node:vm';

/** The names under which the binary holds the bundle, wrapped as Node wraps a module, and V8's bytecode for it. */
export const ASSET = { bundle: 'bundle.js', codeCache: 'code-cache' } as const;

/** If V8 refuses `cachedData`, it compiles the bundle as usual and the run is only slower. */
export function runBundle(wrapped: Buffer, cachedData?: Buffer): Script {
  const script = new Script(wrapped.toString('latin1'), { filename: 'pandora_playwright.cjs', cachedData });
  script.runInThisContext()(exports, require, module, __filename, dirname(__filename));
  return script;
}
