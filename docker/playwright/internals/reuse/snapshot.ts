import { createRequire, isBuiltin } from 'node:module';
import { KNOWN_GLOBALS, KNOWN_MEMBERS, KNOWN_MODULES } from './known-api.ts';

/** What Playwright and our hooks patch, besides what a test may use. */
const PATCHED_MODULES = ['child_process', 'dns', 'timers'];

/**
 * An emitter's listeners are restored through its methods, Playwright installs its stack formatter only once, and the
 * rest are Node's records of what is loaded.
 */
const LEFT_ALONE = new Set<PropertyKey>(['_events', '_eventsCount', 'prepareStackTrace', '_cache', 'moduleLoadList']);

type Properties = Map<PropertyKey, PropertyDescriptor>;
type Method = readonly [owner: object, name: string];
type Listener = (...args: unknown[]) => void;

/** What all code in a process shares, as it is now: all that `known-api.ts` lets a test reach, and `others`. */
export class Snapshot {
  readonly #objects = new Map<object, { properties: Properties; prototype: object | null }>();
  readonly #listeners = new Set<unknown>(process.eventNames().flatMap(listenersOf));
  readonly #methods: (readonly [object, string, unknown])[];

  /** `methods` are those of objects whose other properties must go on changing. */
  constructor(others: readonly object[], methods: readonly Method[]) {
    const all: Method[] = [[process.stdout, 'write'], [process.stderr, 'write'], ...methods];
    this.#methods = all.map(([owner, name]) => [owner, name, Reflect.get(owner, name)]);
    const load = createRequire(process.execPath);
    // Node sets up `fetch` on first use, with a global that cannot be deleted.
    void new Headers();
    const partly = Object.keys(KNOWN_MEMBERS);
    const globals = [...KNOWN_GLOBALS, ...partly].map((name) => Reflect.get(globalThis, name));
    const modules = [...KNOWN_MODULES, ...PATCHED_MODULES, ...partly.filter(isBuiltin)].map((name) => load(name));
    for (const root of [globalThis, ...globals, ...modules, process.env, load('https').globalAgent.options, ...others])
      this.#add(root);
  }

  /** Takes in the classes and plain data below `object`. Other instances hold state that must go on changing. */
  #add(object: unknown): void {
    if (Object(object) !== object || this.#objects.has(object as object) || !Object.isExtensible(object)) return;
    const properties = propertiesOf(object as object);
    this.#objects.set(object as object, { properties, prototype: Object.getPrototypeOf(object) });
    for (const [key, { value }] of properties)
      if (key === 'prototype' || isClass(value) || isPlain(value)) this.#add(value);
  }

  /** Calls the `exit` listeners added since, as the end of the process would have. */
  announceExit(): void {
    for (const listener of listenersOf('exit')) if (!this.#listeners.has(listener)) listener(0);
  }

  /** Undoes every change since. Returns the name of a property that cannot be put back. */
  restore(): string | undefined {
    for (const event of process.eventNames())
      for (const listener of listenersOf(event)) if (!this.#listeners.has(listener)) process.off(event, listener);
    for (const [owner, name, method] of this.#methods) Reflect.set(owner, name, method);
    for (const [object, { properties: before, prototype }] of this.#objects) {
      // Each run gives `process.env` a new prototype, which would otherwise hold every earlier run in memory.
      if (!Reflect.setPrototypeOf(object, prototype)) return '__proto__';
      if (!Object.isExtensible(object)) return 'Object.freeze';
      for (const key of Reflect.ownKeys(object))
        if (!before.has(key) && !LEFT_ALONE.has(key) && !Reflect.deleteProperty(object, key)) return String(key);
      for (const [key, was] of before) {
        const now = Reflect.getOwnPropertyDescriptor(object, key);
        const same = now && Object.is(now.value, was.value) && now.get === was.get;
        if (!same && !Reflect.defineProperty(object, key, was)) return String(key);
      }
    }
    return undefined;
  }
}

function propertiesOf(object: object): Properties {
  const keys = Reflect.ownKeys(object).filter((key) => !LEFT_ALONE.has(key));
  return new Map(keys.map((key) => [key, Reflect.getOwnPropertyDescriptor(object, key) ?? {}]));
}

function isClass(value: unknown): boolean {
  return typeof value === 'function' && /^[A-Z]/.test(value.name);
}

function isPlain(value: unknown): boolean {
  const plain = [Object.prototype, Array.prototype, null];
  return typeof value === 'object' && value !== null && plain.includes(Object.getPrototypeOf(value));
}

function listenersOf(event: string | symbol): Listener[] {
  return process.rawListeners(event) as Listener[];
}
