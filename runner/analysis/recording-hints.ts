import type { CallExpression, Node } from '@babel/types';
import { tryParse } from './source/parse.ts';
import { dottedName, keyName, lineOf, literalText, unwrap, visit } from './source/syntax.ts';

const TYPING = new Set(['fill', 'type', 'pressSequentially']);
const ACTIONS = new Set([
  ...TYPING,
  ...'goto click dblclick tap press check uncheck setChecked selectOption setInputFiles dragTo'.split(' '),
]);
/** Calls that prove nothing about the page: looking an element up, pausing, and tidying. */
const IDLE =
  /^(?:getBy\w+|locator|frameLocator|contentFrame|first|last|nth|filter|waitForTimeout|waitForLoadState|screenshot|close|log|step)$/;
const PASSWORD_FIELD =
  /pass(?:word|wd|wort|phrase|code)|(?<![a-z])(?:pass|pwd|pin|clave|senha)(?![a-z])|contrase[ñn]a|kennwort|mot de passe|wachtwoord|пароль|パスワード|密码/i;

/** What makes a recording a poor monitor, as sentences. None quotes the source, which may hold a password. */
export function recordingHints(source: string): string[] {
  const program = tryParse(source);
  if (!program) return [];
  const calls = callsIn(program);
  const unchecked = calls
    .filter(({ callee }) => /^test(?:\.only)?$/.test(dottedName(callee) ?? ''))
    .flatMap((test) => uncheckedAction(test) ?? []);
  return [
    ...unchecked.map(
      (action) =>
        `Line ${lineOfMethod(action)}: nothing is asserted after this last action, so the test passes even if it leads to an error page. End with a check, such as await expect(page.getByText('Thank you')).toBeVisible().`,
    ),
    ...calls
      .filter(typesPassword)
      .map(
        (call) =>
          `Line ${lineOfMethod(call)} types a password that anyone who opens the task can read. Write process.env.TEST_PASSWORD there, and choose a Test credential.`,
      ),
  ];
}

/** Any other call after it may be a helper that asserts. */
function uncheckedAction(test: CallExpression): CallExpression | undefined {
  const body = test.arguments.at(-1);
  const last = body && callsIn(body).findLast((call) => !IDLE.test(methodOf(call)));
  return last && ACTIONS.has(methodOf(last)) ? last : undefined;
}

function typesPassword(call: CallExpression): boolean {
  if (!TYPING.has(methodOf(call))) return false;
  // The text is the last argument but for options: before it, `page.fill` has a selector.
  const args = call.arguments.filter(({ type }) => type !== 'ObjectExpression');
  return Boolean(literalText(args.pop())) && [call.callee, ...args].some(namesPassword);
}

function namesPassword(target: Node): boolean {
  let found = false;
  visit(target, (node) => {
    const text =
      node.type === 'Identifier' ? node.name : node.type === 'RegExpLiteral' ? node.pattern : literalText(node);
    found ||= PASSWORD_FIELD.test(text ?? '');
  });
  return found;
}

/** In the order in which they end, which is that in which they run. */
function callsIn(root: Node): CallExpression[] {
  const calls: CallExpression[] = [];
  visit(root, (node) => node.type === 'CallExpression' && calls.push(node));
  return calls.sort((a, b) => (a.end ?? 0) - (b.end ?? 0));
}

function methodOf({ callee }: CallExpression): string {
  const inner = unwrap(callee);
  return (inner.type === 'MemberExpression' && keyName(inner.property, inner.computed)) || '';
}

function lineOfMethod({ callee }: CallExpression): number {
  return lineOf(callee.type === 'MemberExpression' ? callee.property : callee);
}
