/**
 * Needs `module.registerHooks`, and a Playwright whose test runner keeps its state outside playwright-core. Unless Node
 * runs each CommonJS file through `Module#_compile`, reloading is slower.
 */
import Module, { createRequire, isBuiltin } from 'node:module';
import { basename, dirname } from 'node:path';
import { types } from 'node:util';
import { compileFunction, constants } from 'node:vm';
import { JOB } from '../../../protocol/job-spec.ts';
import { after } from './calls.ts';

/** Most of Playwright's code, and none that knows of tests. */
const STAYS_LOADED = /\/node_modules\/(?:playwright-core\/|playwright\/lib\/.*Bundle)/;

/** Playwright's code and ours, as opposed to a task's. */
const TRUSTED = new RegExp(`/node_modules/(?:playwright(?:-core)?|@playwright/test)/|/${JOB.library}/`);

type CompilableModule = Module & { _compile(source: string, file: string, ...rest: unknown[]): unknown };
interface Hooks {
  deregister(): void;
}
type Resolve = (specifier: string, context: { conditions: Iterable<string> }, next: NextResolve) => { url: string };
type NextResolve = (specifier: string, context: object) => { url: string };

const { cache } = createRequire(process.execPath);
const { registerHooks } = Module as { registerHooks?: (hooks: { resolve: Resolve }) => Hooks };

export const CAN_UNLOAD = registerHooks !== undefined;

/** Unloads the test runner, the config, the tests and all that they load, so that the next run loads them anew. */
export class Modules {
  readonly #hooks: Hooks[] = [];
  /** Such as what the image's NODE_OPTIONS loads. It ran before the state to which the process returns. */
  readonly #preloaded = new Set(Object.keys(cache));
  #imported?: string;

  constructor() {
    registerHooks?.({
      resolve: (specifier, context, next) => {
        const resolved = next(specifier, context);
        if (resolved.url.startsWith('file:') && new Set(context.conditions).has('import'))
          this.#imported ??= resolved.url;
        return resolved;
      },
    });
    after(Module, 'registerHooks', (hooks: Hooks) => this.#hooks.push(hooks));
    if (CAN_UNLOAD) compileOnce((file) => file.includes('/node_modules/playwright/lib/') && !STAYS_LOADED.test(file));
  }

  /** The task's own files that are loaded, with their dependencies. */
  loaded(): string[] {
    return Object.keys(cache).filter((file) => !TRUSTED.test(file) && !this.#preloaded.has(file));
  }

  /** Returns why the next run would not start clean, if so. */
  unload(): string | undefined {
    if (this.#imported) return `${basename(this.#imported)} is loaded as an ES module, which Node cannot unload`;
    for (const hooks of this.#hooks.splice(0)) hooks.deregister();
    for (const [file, module] of Object.entries(cache)) {
      if (!module) continue;
      module.children = [];
      if (STAYS_LOADED.test(file) || module.id === '.') continue;
      if (file.endsWith('.node') || types.isModuleNamespaceObject(module.exports))
        return `${basename(file)} is an ES module or an addon, which Node cannot unload`;
      delete cache[file];
    }
    return undefined;
  }
}

/** Each reload of the `chosen` files then runs the same functions again, which V8 has already compiled and optimised. */
function compileOnce(chosen: (file: string) => boolean): void {
  const bodies = new Map<string, (module: Module) => unknown>();
  const prototype = Module.prototype as CompilableModule;
  const compile = prototype._compile;
  prototype._compile = function (source, file, ...rest) {
    if (!chosen(file)) return compile.call(this, source, file, ...rest);
    const body = bodies.get(file) ?? bodyOf(source, file);
    bodies.set(file, body);
    return body(this);
  };
}

function bodyOf(source: string, filename: string): (module: Module) => unknown {
  const options = { filename, importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER };
  const body = compileFunction(source, ['exports', 'require', 'module', '__filename', '__dirname'], options);
  const lasting = new Map<string, unknown>();
  return (module) => {
    const load = createRequire(filename);
    // Resolving these again and again would be a third of a reload.
    const remembering = (request: string): unknown => {
      if (!isBuiltin(request) && !request.startsWith('playwright-core')) return load(request);
      if (!lasting.has(request)) lasting.set(request, load(request));
      return lasting.get(request);
    };
    const require = Object.assign(remembering, load);
    return body.call(module.exports, module.exports, require, module, filename, dirname(filename));
  };
}
