/** What php/src/Editor.php takes and gives. */
import type { FormField, Values } from '../../formats/task-form.ts';
import type { TrialProgress } from '../../formats/trial.ts';
import { ask, change } from '../api.ts';
import { setup } from '../setup.ts';

export interface Choice<Id = number> {
  id: Id;
  name: string;
}

export interface Definition {
  name: string;
  groupId: number;
  /** In seconds; 0 for a task that is run by hand. */
  interval: number;
  serverId: number;
}

export interface ManagedTask extends Definition {
  id: number;
  md5: string;
  state: 'stopped' | 'idle' | 'queued' | 'running';
  paused: boolean;
}

export interface Draft extends Definition {
  values: Values;
  /** `to` is one or more mail addresses, or the name of an alert action. */
  alert: { to: string; after: number };
}

/** A task as it is stored, or the defaults of a new one, with all that there is to choose from. */
export interface OpenedTask extends Pick<Draft, 'values' | 'alert'> {
  task: ManagedTask | null;
  fields: FormField[];
  notices: string[];
  revision: string;
  /** The newest first. `user` is empty for a state that was found, and not saved here. */
  versions: { number: number; user: string; at: number }[];
  recipients: string[];
  groups: Choice[];
  servers: Choice[];
  /** By the `select_data` of the fields that offer them. */
  lists: Record<string, Choice<number | string>[]>;
  /** In the answer to a save. */
  savedAt?: number;
}

/** A stored format. Its values lack the secrets. */
export interface Version extends Omit<Definition, 'serverId'> {
  v: 1;
  values: Values;
}

/** What a draft started from. A copy becomes a new task. */
export interface Origin {
  task: number | '';
  revision: string;
  isCopy: boolean;
}

/** The console answers the start of a trial once the server has taken it, or gives up within a minute. */
const TRIAL_START_MS = 70_000;

const options = { base: setup.editorApi ?? '' };
const sending = (draft: Draft, origin: Origin): typeof options & { body: Record<string, string> } => ({
  ...options,
  body: { draft: JSON.stringify({ ...draft, ...origin }) },
});

export const editorApi = {
  tasks: (): Promise<{ tasks: ManagedTask[]; groups: Choice[] }> => ask('tasks', {}, options),
  open: (task: number | string): Promise<OpenedTask> => ask('open', { task }, options),
  version: (task: number, number: number): Promise<Version | null> => ask('version', { task, number }, options),
  save: (draft: Draft, origin: Origin): Promise<OpenedTask> =>
    change('save', { task: origin.task }, sending(draft, origin)),
  try: (trial: string, draft: Draft, origin: Origin): Promise<void> =>
    change('try', { task: origin.task, trial }, { ...sending(draft, origin), timeoutMs: TRIAL_START_MS }),
  trial: (trial: string): Promise<TrialProgress | null> => ask('trial', { trial }, options),
  stop: (trial: string): Promise<void> => change('stop', { trial }, options),
  act: (action: 'run' | 'pause' | 'resume', task: number): Promise<unknown> => change(action, { task }, options),
  delete: (task: number, agents: boolean): Promise<void> => change('delete', { task, agents }, options),
  deleteAgent: (agent: string): Promise<void> => change('delete-agent', { agent }, options),
};
