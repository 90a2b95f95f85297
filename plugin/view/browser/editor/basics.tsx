import type { JSX } from 'preact';
import type { FormField } from '../../formats/task-form.ts';
import { span } from '../format.ts';
import type { Draft, OpenedTask } from './api.ts';
import { Labelled, Select, Setting } from './controls.tsx';

interface Props {
  opened: OpenedTask;
  draft: Draft;
  secrets: FormField;
  edit(change: Partial<Draft>): void;
}

const USUAL_MINUTES = [1, 2, 5, 10, 15, 30, 60, 360, 1440];

export function intervalName(seconds: number): string {
  return seconds === 0 ? 'Only by hand' : `Every ${span(seconds * 1000)}`;
}

/** What nearly every task sets. */
export function Basics({ opened, draft, secrets, edit }: Props): JSX.Element {
  const { name, groupId, interval, serverId, alert, values } = draft;
  const intervals = [...new Set([...USUAL_MINUTES.map((minutes) => minutes * 60), interval, 0])];
  const isMoving = opened.task !== null && opened.task.groupId !== groupId;
  return (
    <section class="card fields" aria-label="Task">
      <Labelled label="Name">
        {(attributes) => (
          <input {...attributes} value={name} onInput={(event) => edit({ name: event.currentTarget.value })} />
        )}
      </Labelled>
      <Select
        label="Group"
        tip={isMoving ? 'Saving moves the agents too.' : undefined}
        value={groupId}
        choices={groupId === 0 ? [{ id: 0, name: 'All' }, ...opened.groups] : opened.groups}
        onChange={(id) => edit({ groupId: id })}
      />
      <Select
        label="Interval"
        value={interval}
        choices={intervals.map((id) => ({ id, name: intervalName(id) }))}
        onChange={(id) => edit({ interval: id })}
      />
      {opened.servers.length > 1 && (
        <Select
          label="Discovery server"
          value={serverId}
          choices={opened.servers}
          onChange={(id) => edit({ serverId: id })}
        />
      )}
      <Labelled label="Alert" tip="A mail address or an action. It hears of failures, recoveries, faults and silence.">
        {(attributes) => (
          <input
            {...attributes}
            list="recipients"
            value={alert.to}
            onInput={(event) => edit({ alert: { ...alert, to: event.currentTarget.value } })}
          />
        )}
      </Labelled>
      <datalist id="recipients">
        {opened.recipients.map((recipient) => (
          <option key={recipient} value={recipient} />
        ))}
      </datalist>
      {alert.to && (
        <Select
          label="Failures in a row"
          value={alert.after}
          choices={[1, 2, 3, 4, 5, 10].map((id) => ({ id, name: String(id) }))}
          onChange={(after) => edit({ alert: { ...alert, after } })}
        />
      )}
      <Setting field={secrets} opened={opened} values={values} onChange={(changed) => edit({ values: changed })} />
    </section>
  );
}
