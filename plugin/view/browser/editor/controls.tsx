import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import type { FormField, Values } from '../../formats/task-form.ts';
import type { Choice, OpenedTask } from './api.ts';

/** What ties a control to its label and its tip. */
type LabelAttributes = { id: string; 'aria-describedby': string };

export function Labelled(props: {
  label: string;
  tip?: string;
  children(attributes: LabelAttributes): ComponentChildren;
}): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {props.children({ id, 'aria-describedby': `${id}-tip` })}
      <small id={`${id}-tip`}>{props.tip}</small>
    </div>
  );
}

interface SelectProps<Id> {
  label: string;
  tip?: string;
  value: Id;
  choices: readonly Choice<Id>[];
  onChange(id: Id): void;
}

/** A value that is not among the choices is kept, and offered with them. */
export function Select<Id extends string | number>({
  label,
  tip,
  value,
  choices,
  onChange,
}: SelectProps<Id>): JSX.Element {
  const all = choices.some(({ id }) => id === value) ? choices : [...choices, { id: value, name: String(value) }];
  return (
    <Labelled label={label} tip={tip}>
      {(attributes) => (
        <select
          {...attributes}
          value={value}
          onChange={({ currentTarget }) => onChange(all[currentTarget.selectedIndex]?.id as Id)}
        >
          {all.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

export interface SettingsProps {
  opened: OpenedTask;
  values: Values;
  onChange(values: Values): void;
}

/** One row of the settings table. */
export function Setting({ field, opened, values, onChange }: { field: FormField } & SettingsProps): JSX.Element | null {
  const { macro, name, tip, type, select_data: list, show_on_true: needed } = field;
  const value = values[macro] ?? '';
  const set = (typed: string): void => onChange({ [macro]: typed });
  if (needed && values[needed] !== '1') return null;
  if (list) {
    const choices =
      typeof list === 'string'
        ? [{ id: '', name: 'None' }, ...(opened.lists[list] ?? [])]
        : Object.entries(list).map(([id, label]) => ({ id, name: label }));
    const named = choices.map((choice) => ({ ...choice, id: String(choice.id) }));
    return <Select label={name} tip={tip} value={value} choices={named} onChange={set} />;
  }
  const typing = {
    value,
    spellcheck: false,
    autocomplete: type === 'password' ? 'new-password' : 'off',
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => set(currentTarget.value),
  };
  return (
    <Labelled label={name} tip={tip}>
      {(attributes) =>
        type === 'checkbox' ? (
          <input
            {...attributes}
            type="checkbox"
            checked={value === '1'}
            onChange={() => set(value === '1' ? '0' : '1')}
          />
        ) : type === 'textarea' ? (
          <textarea {...attributes} {...typing} rows={3} />
        ) : (
          <input {...attributes} {...typing} type={(type === 'password' ? type : 'text') as 'text'} />
        )
      }
    </Labelled>
  );
}

/** The settings that the screen does not show by itself, folded by purpose. */
export function FoldedSettings({ fields, ...props }: { fields: FormField[] } & SettingsProps): JSX.Element {
  return (
    <section class="card folds" aria-label="More settings">
      {[...new Set(fields.map(({ group }) => group))].map((group) => (
        <details key={group}>
          <summary>{group}</summary>
          <div class="fields">
            {fields.map((field) => field.group === group && <Setting key={field.macro} field={field} {...props} />)}
          </div>
        </details>
      ))}
    </section>
  );
}
