import { Fault, messageOf } from '../fault.ts';
import type { Scope } from '../scope.ts';
import { checkoutOf, type Source } from '../source/source.ts';
import { pastedPlanner } from './pasted-plan.ts';
import type { Plan, PlanRequest } from './plan.ts';

/** Fetches the tests and divides them into jobs. It never throws: a fault is part of the plan. */
export async function planFor(source: Source | undefined, request: PlanRequest, scope: Scope): Promise<Plan> {
  const plan: Plan = {
    jobs: [],
    warnings: [],
    fault: request.fault,
    staticTitles: async () => [],
    [Symbol.asyncDispose]: async () => checkoutOf(plan.files)?.[Symbol.asyncDispose](),
  };
  try {
    if (!source) throw new Fault('task', 'There is no test.', { remedy: 'Give a test file or a project folder.' });
    plan.files = await source.fetch(scope);
    const { grep, args = [] } = request;
    const filtered = grep ? { ...request, args: [grepArgument(grep), ...args] } : request;
    const planner =
      plan.files.kind === 'file'
        ? pastedPlanner(plan.files, filtered)
        : (await import('./project-plan.ts')).projectPlanner(plan.files, filtered, scope.deadline);
    // Only Playwright knows a test's tags, and a test that is not chosen must not get an agent.
    if (!grep) plan.staticTitles = planner.staticTitles;
    return plan.fault ? plan : { ...plan, ...planner.jobs() };
  } catch (thrown) {
    return { ...plan, fault: plan.fault ?? Fault.from(thrown) };
  }
}

function grepArgument(pattern: string): string {
  try {
    RegExp(pattern);
    return `--grep=${pattern}`;
  } catch (cause) {
    throw new Fault('task', `project_grep cannot be used. ${messageOf(cause)}.`, {
      remedy:
        'Give a tag or a part of a title, such as @smoke|@login. Put a backslash before ( ) [ ] * + or ? to match it.',
    });
  }
}
