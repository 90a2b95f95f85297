/** Making, comparing and joining drafts. */
import type { FormField } from '../../formats/task-form.ts';
import type { Draft, OpenedTask, Version } from './api.ts';

export const TEST = '_playwrightTest_';
export const PROJECT = '_project_';

const USUAL_INTERVAL = 300;

export function draftOf({ task, values, alert, groups, servers }: OpenedTask): Draft {
  return {
    name: task?.name ?? '',
    groupId: task?.groupId ?? groups[0]?.id ?? 0,
    interval: task?.interval ?? USUAL_INTERVAL,
    serverId: [task?.serverId].find((id) => servers.some((server) => server.id === id)) ?? servers[0]?.id ?? 0,
    values,
    alert,
  };
}

export function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** `theirs`, with all that `mine` has changed since `base`. */
export function rebased(mine: Draft, base: Draft, theirs: Draft): Draft {
  const changesIn = <T extends object>(now: T, before: T): Partial<T> =>
    Object.fromEntries(
      Object.entries(now).filter(([key, value]) => !isSame(value, before[key as keyof T])),
    ) as Partial<T>;
  const values = { ...theirs.values, ...changesIn(mine.values, base.values) } as Draft['values'];
  return { ...theirs, ...changesIn(mine, base), values };
}

/** A line for each setting but the test that `version` has otherwise than `draft`. */
export function differences(
  version: Pick<Version, 'name' | 'interval' | 'values'>,
  draft: Draft,
  fields: FormField[],
): string[] {
  const pairs = [
    ['Name', version.name, draft.name],
    ['Interval in seconds', version.interval, draft.interval],
    ...fields.flatMap(({ macro, name }) =>
      macro !== TEST && macro in version.values ? [[name, version.values[macro], draft.values[macro]]] : [],
    ),
  ];
  return pairs.flatMap(([name, then, now]) => (then === now ? [] : `${name}: "${then}" there, "${now}" in the draft`));
}
