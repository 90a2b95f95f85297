/** Shows `see` the result and the arguments of each call of a method. */
export function after<Result>(owner: object, name: string, see: (result: Result, args: unknown[]) => unknown): void {
  around(owner, name, (call, args) => {
    const result = call() as Result;
    see(result, args);
    return result;
  });
}

/** Shows `see` the arguments of each call of a method, before it is made. */
export function before(owner: object, name: string, see: (args: unknown[]) => unknown): void {
  around(owner, name, (call, args) => {
    see(args);
    return call();
  });
}

/** Whether Playwright's own code, and not a test's, has called `callee`. */
export function calledByPlaywright(callee: (...args: never[]) => unknown): boolean {
  const trace = { stack: '' };
  Error.captureStackTrace(trace, callee);
  return /\/node_modules\/playwright(?:-core)?\/lib\//.test(trace.stack.split('\n')[1] ?? '');
}

function around(owner: object, name: string, wrapper: (call: () => unknown, args: unknown[]) => unknown): void {
  const method: unknown = Reflect.get(owner, name);
  if (typeof method !== 'function') return;
  const apply = (_: unknown, self: unknown, args: unknown[]): unknown =>
    wrapper(() => Reflect.apply(method, self, args), args);
  Reflect.set(owner, name, new Proxy(method, { apply }));
}
