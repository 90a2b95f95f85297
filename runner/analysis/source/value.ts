/** The value of an expression, as far as that can be told without running it. */
export type Value = Literal | RegExpValue | ArrayValue | ObjectValue | FunctionValue | Unknown;

export interface Place {
  /** Absolute. */
  file: string;
  line: number;
}

interface KnownValue extends Place {
  /** The environment variables that were taken as unset to arrive at this value. */
  assumesUnset?: readonly string[];
}

export type Primitive = string | number | boolean | null | undefined;

export interface Literal extends KnownValue {
  kind: 'literal';
  value: Primitive;
}

export interface RegExpValue extends KnownValue {
  kind: 'regexp';
  value: RegExp;
}

export interface ArrayValue extends KnownValue {
  kind: 'array';
  items: Value[];
}

export interface ObjectValue extends KnownValue {
  kind: 'object';
  entries: Map<string, Value>;
  /** Something unknown was spread into it, so it may have more keys than these. */
  open: boolean;
}

export interface FunctionValue extends KnownValue {
  kind: 'function';
  call(args: Value[]): Value;
}

export interface Unknown extends KnownValue {
  kind: 'unknown';
  /** Set for what comes from outside the tree: `process.env.PORT`, `path.join`, `@playwright/test.devices`. */
  name?: string;
  /** Set when it is one of these, by a condition that cannot be decided. A lone option is an item that may be absent. */
  options?: Value[];
}

const MAX_TEXT_LENGTH = 10_000;
const MAX_OPTIONS = 32;
const ENV = 'process.env.';

/** The value at a path of keys, such as `get(config, 'use', 'trace')`, when every step is an object that has it. */
export function get(value: Value | undefined, ...keys: string[]): Value | undefined {
  let found = value;
  for (const key of keys) found = found?.kind === 'object' ? found.entries.get(key) : undefined;
  return found?.kind === 'literal' && found.value === undefined && !found.assumesUnset ? undefined : found;
}

export function stringOf(value: Value | undefined): string | undefined {
  return value?.kind === 'literal' && typeof value.value === 'string' ? value.value : undefined;
}

export function numberOf(value: Value | undefined): number | undefined {
  return value?.kind === 'literal' && typeof value.value === 'number' ? value.value : undefined;
}

export function booleanOf(value: Value | undefined): boolean | undefined {
  return value?.kind === 'literal' && typeof value.value === 'boolean' ? value.value : undefined;
}

/** The items of an array, or a lone value as a list of one. */
export function itemsOf(value: Value | undefined): Value[] {
  if (!value) return [];
  return value.kind === 'array' ? value.items : [value];
}

/** Each thing that the value may be. */
export function optionsOf(value: Value): Value[] {
  return (value.kind === 'unknown' && value.options) || [value];
}

/** The name of the environment variable that the value is read from. */
export function variableOf(value: Value): string | undefined {
  return value.kind === 'unknown' && value.name?.startsWith(ENV) ? value.name.slice(ENV.length) : undefined;
}

export function literal(value: Primitive, { file, line }: Place): Value {
  if (typeof value === 'string' && value.length > MAX_TEXT_LENGTH) return unknown({ file, line });
  return { kind: 'literal', value, file, line };
}

export function unknown({ file, line }: Place, name?: string): Unknown {
  return { kind: 'unknown', name, file, line };
}

export function oneOf(values: Value[], place: Place): Unknown {
  const options = values.flatMap(optionsOf);
  return options.length > MAX_OPTIONS ? unknown(place) : { ...unknown(place), options };
}

export function emptyObject({ file, line }: Place): ObjectValue {
  return { kind: 'object', entries: new Map(), open: false, file, line };
}

/** `value`, marked with whatever was assumed to arrive at `causes`. */
export function assuming(value: Value, ...causes: Value[]): Value {
  if (!causes.some((cause) => cause.assumesUnset)) return value;
  return { ...value, assumesUnset: [...new Set([value, ...causes].flatMap((cause) => cause.assumesUnset ?? []))] };
}

/** Where a choice hangs on an environment variable that was not given, the variable is taken as unset. */
export function decided(value: Value): Value {
  const variable = variableOf(value);
  return variable === undefined ? value : { ...literal(undefined, value), assumesUnset: [variable] };
}

export function truthOf(value: Value): boolean | undefined {
  if (value.kind === 'unknown') return undefined;
  return value.kind === 'literal' ? Boolean(value.value) : true;
}
