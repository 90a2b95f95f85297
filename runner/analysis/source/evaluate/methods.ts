import {
  type ArrayValue,
  assuming,
  decided,
  literal,
  oneOf,
  type Place,
  type Primitive,
  stringOf,
  truthOf,
  unknown,
  type Value,
  variableOf,
} from '../value.ts';
import { spreadItems } from './objects.ts';
import type { Session } from './scope.ts';

const TEXT_METHODS = new Map<string, (text: string, argument: string) => Primitive>([
  ['toString', (text) => text],
  ['toLowerCase', (text) => text.toLowerCase()],
  ['includes', (text, part) => text.includes(part)],
  ['startsWith', (text, part) => text.startsWith(part)],
  ['endsWith', (text, part) => text.endsWith(part)],
]);

/** A method of an array or a text, or of an environment variable, which is then taken as unset. */
export function callMethod(target: Value, method: string, args: Value[], place: Place, session: Session): Value {
  if (variableOf(target) !== undefined) return decided(target);
  if (target.kind === 'array') return callArrayMethod(target, method, args, place, session);
  if (target.kind !== 'literal') return unknown(place);
  if (target.value === undefined || target.value === null) return target;
  const apply = TEXT_METHODS.get(method);
  const argument = args.length === 0 ? '' : stringOf(args[0]);
  if (!apply || argument === undefined || args.length > 1) return unknown(place);
  return assuming(literal(apply(String(target.value), argument), place), target, ...args);
}

function callArrayMethod(target: ArrayValue, method: string, args: Value[], place: Place, session: Session): Value {
  const [first] = args;
  session.spend(target.items.length);
  const withItems = (items: Value[]): Value => ({ ...target, items });
  const filtered = (test: (item: Value) => Value): Value =>
    withItems(target.items.filter((item) => truthOf(decided(test(item))) !== false));
  switch (method) {
    case 'push':
      target.items.push(...args.map((item) => (session.doubt > 0 ? oneOf([item], item) : item)));
      return unknown(place);
    case 'concat':
      return withItems([target, ...args].flatMap((arg) => (arg.kind === 'array' ? spreadItems(arg, session) : [arg])));
    case 'map':
    case 'forEach':
      if (first?.kind !== 'function') return unknown(place);
      return withItems(target.items.map((item, index) => first.call([item, literal(index, place)])));
    case 'filter':
      if (first?.kind === 'function') return filtered((item) => first.call([item]));
      return first?.kind === 'unknown' && first.name === 'Boolean' ? filtered((item) => item) : unknown(place);
    default:
      return unknown(place);
  }
}
