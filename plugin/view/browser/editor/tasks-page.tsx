import type { JSX } from 'preact';
import { hrefOf } from '../address.ts';
import { Badge } from '../parts/badge.tsx';
import { Link } from '../parts/link.tsx';
import { Empty, LoadState, Notice } from '../parts/states.tsx';
import { setup } from '../setup.ts';
import { useLive } from '../use-live.ts';
import { editorApi, type ManagedTask } from './api.ts';
import { intervalName } from './basics.tsx';
import { TaskActions } from './task-actions.tsx';

/** Links to the editor load the page anew, so that the browser can ask before a draft is left behind. */
function NewTransaction(): JSX.Element {
  return (
    <a class="button primary" href={hrefOf({ edit: 'new' })} target="_top">
      New transaction
    </a>
  );
}

/** What the overview offers to a user who may manage tasks. */
export function TaskLinks(): JSX.Element | null {
  return setup.editorApi ? (
    <>
      {setup.unguarded && (
        <Notice tone="flaky">
          Any user can open and save Playwright tasks in Pandora's wizard, because the guard could not be installed. Let
          the web server write in the console's folders extensions and godmode/wizards, and reload.
        </Notice>
      )}
      <nav class="task-actions task-links" aria-label="Tasks">
        <Link class="button" to={{ tasks: 'all' }}>
          Tasks
        </Link>
        <NewTransaction />
      </nav>
    </>
  ) : null;
}

export function TaskState({ task }: { task: ManagedTask }): JSX.Element {
  if (task.paused) return <Badge condition="paused" />;
  if (task.state === 'stopped') return <Badge condition="suspended" label="Suspended: its set-up was left half way" />;
  return <span>{task.state === 'idle' ? intervalName(task.interval) : 'Starting a run'}</span>;
}

/** Every task that the user may manage, also one that has never run. */
export function TasksPage(): JSX.Element {
  const live = useLive('tasks', editorApi.tasks);
  const { tasks, groups = [] } = live.data ?? {};
  return (
    <>
      <Link to={{}}>All transactions</Link>
      <LoadState live={live} what="the tasks" />
      {tasks && (
        <section class="card tasks">
          <header>
            <h1>Tasks</h1>
            <NewTransaction />
          </header>
          {tasks.length === 0 && <Empty title="No task in your groups">Press New transaction to make one.</Empty>}
          <table>
            <tbody>
              {tasks.map((task) => (
                <tr key={task.id}>
                  <th scope="row">
                    <a href={hrefOf({ edit: String(task.id) })}>{task.name}</a>{' '}
                    <span class="muted">{groups.find(({ id }) => id === task.groupId)?.name ?? 'All'}</span>
                  </th>
                  <td>
                    <TaskState task={task} />
                  </td>
                  <td>
                    <Link to={{ task: task.md5 }}>Transactions</Link>
                  </td>
                  <td>
                    <TaskActions task={task} onChange={live.reload} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </>
  );
}
