/** JSON schemas, for settings and stored records. */
import { Ajv, type SchemaObject, type ValidateFunction } from 'ajv';

export const TEXT: SchemaObject = { type: 'string' };
export const NUMBER: SchemaObject = { type: 'number' };
export const FLAG: SchemaObject = { type: 'boolean' };

export function listOf(items: SchemaObject): SchemaObject {
  return { type: 'array', items };
}

export function objectWith(
  required: Record<string, SchemaObject>,
  optional: Record<string, SchemaObject> = {},
): SchemaObject {
  return { type: 'object', required: Object.keys(required), properties: { ...required, ...optional } };
}

let ajv: Ajv | undefined;

/** A schema is compiled once in a process, and used a few times, so compiling is kept as cheap as it can be. */
export function compile<T>(schema: SchemaObject): ValidateFunction<T> {
  ajv ??= new Ajv({
    allErrors: true,
    meta: false,
    validateSchema: false,
    strict: false,
    messages: false,
    code: { optimize: false },
  });
  return ajv.compile<T>(schema);
}

export function conforms<T>(schema: SchemaObject, data: unknown): data is T {
  return compile<T>(schema)(data);
}
