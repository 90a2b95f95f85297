import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { wizardAddress } from '../../formats/addresses.ts';
import type { FormField, Values } from '../../formats/task-form.ts';
import { type Address, hrefOf } from '../address.ts';
import { Empty, LoadState, Notice } from '../parts/states.tsx';
import { setup } from '../setup.ts';
import { type Draft, editorApi, type OpenedTask } from './api.ts';
import { Basics } from './basics.tsx';
import { CodeField } from './code-field.tsx';
import { FoldedSettings, Setting } from './controls.tsx';
import { PROJECT, TEST } from './drafts.ts';
import { FOUND, firstTest, lookingTest, nameFor } from './first-test.ts';
import { SavedRun } from './saved-run.tsx';
import { TaskActions } from './task-actions.tsx';
import { TaskState, TasksPage } from './tasks-page.tsx';
import { TestSource } from './test-source.tsx';
import { TrialPanel } from './trial-panel.tsx';
import { type DraftControls, useDraft } from './use-draft.ts';
import { type TrialControls, useTrial } from './use-trial.ts';
import { Comparing, Versions } from './versions.tsx';

/** Shown in place of the code editor. A project's other settings stay folded. */
const PROJECT_KEYS = ['project', 'project_ref', 'project_path', 'project_credential'];

/** These mean nothing here, since the password is always sealed. */
const UNUSED_KEYS = ['ssh_temp_folder', 'ssh_password_encrypt'];

const STATE_POLL_MS = 3000;

/** The editor for `address.edit`, or else the list of tasks. */
export function ManagePage({ address }: { address: Address }): JSX.Element {
  if (setup.editorApi) return address.edit ? <Loader key={address.edit} address={address} /> : <TasksPage />;
  return (
    <section class="card">
      <Empty title="You may not manage tasks">
        That takes the right AW on a group. <a href={hrefOf({})}>Show all transactions</a>.
      </Empty>
    </section>
  );
}

function Loader({ address: { edit = '', copy } }: { address: Address }): JSX.Element {
  const [loaded, setLoaded] = useState<{ data?: OpenedTask; error?: string }>({});
  const reload = (): void =>
    void editorApi.open(edit === 'new' ? (copy ?? '') : edit).then(
      (data) => setLoaded({ data }),
      (thrown: Error) => setLoaded({ error: thrown.message }),
    );
  useEffect(reload, []);
  return (
    <>
      <p class="task-actions">
        <a href={hrefOf({})}>All transactions</a> <a href={hrefOf({ tasks: 'all' })}>Tasks</a>
      </p>
      <LoadState live={{ ...loaded, overdueMs: 0, reload }} what="the task" />
      {loaded.data && <Editor first={loaded.data} isCopy={edit === 'new' && copy !== undefined} />}
    </>
  );
}

function Editor({ first, isCopy }: { first: OpenedTask; isCopy: boolean }): JSX.Element {
  const editing = useDraft(first, isCopy);
  const { opened, origin, draft, comparison, edit, show } = editing;
  const trial = useTrial();
  const [chosen, setFromProject] = useState<boolean>();
  const fromProject = chosen ?? draft.values[PROJECT] !== '';
  const text = draft.values[TEST] ?? '';
  const withValues = (values: Values): Draft => ({ ...draft, values: { ...draft.values, ...values } });
  const setText = (typed: string): void => edit({ values: { [TEST]: typed } });

  /** Hands on the draft as it is meant: a project would run in place of the test that is on screen. */
  const send = (to: (sent: Draft) => unknown) => (): void => {
    if (fromProject && !draft.values[PROJECT]?.trim()) show({ error: 'Give the project, or choose Written here.' });
    else to(fromProject ? draft : withValues({ [PROJECT]: '' }));
  };
  const tryIt = send((sent) => trial.start(sent, origin));
  const writeFirstTest = async (url: URL): Promise<void> => {
    const progress = await trial.start(withValues({ [TEST]: lookingTest(url), [PROJECT]: '' }), origin);
    const found = progress?.results?.[0]?.annotations?.find(({ type }) => type === FOUND)?.description;
    if (found) setText(firstTest(url, JSON.parse(found)));
  };
  const onAddress = (url: URL): void => {
    edit({ name: draft.name || nameFor(url) });
    void writeFirstTest(url);
  };

  const isAsTried = !fromProject && trial.state === 'ended' && trial.tried?.values[TEST] === text;
  const failedLines = isAsTried ? (trial.progress?.results ?? []).flatMap(({ line }) => line ?? []) : [];
  const settings = { opened, values: draft.values, onChange: (values: Values) => edit({ values }) };
  const [secrets, ofProject] = [['secrets'], PROJECT_KEYS].map((keys) =>
    opened.fields.filter(({ key }) => keys.includes(key)),
  ) as [[FormField], FormField[]];
  const folded = opened.fields.filter((field) => isFolded(field, opened));
  const restore = (): void => {
    edit({ name: comparison?.name, interval: comparison?.interval, values: comparison?.values });
    setFromProject(undefined);
    show({ comparison: undefined, error: undefined });
  };
  return (
    <>
      <Heading editing={editing} trial={trial} onTry={tryIt} onSave={send(editing.save)} />
      <div class="editor">
        <div>
          <TestSource
            fromProject={fromProject}
            onSource={setFromProject}
            onAddress={opened.task ? undefined : onAddress}
            isBusy={trial.isBusy}
          >
            {comparison && (
              <Comparing
                {...{ comparison, opened, draft }}
                onRestore={restore}
                onClose={() => show({ comparison: undefined })}
              />
            )}
            {fromProject ? (
              <div class="fields">
                {ofProject.map((field) => (
                  <Setting key={field.macro} field={field} {...settings} />
                ))}
              </div>
            ) : (
              <CodeField
                {...{ text, failedLines }}
                comparedWith={comparison?.values[TEST]}
                onChange={setText}
                onTry={tryIt}
              />
            )}
          </TestSource>
          <TrialPanel trial={trial} text={isAsTried ? text : undefined} onChange={setText} />
          <FoldedSettings fields={folded} {...settings} />
        </div>
        <div>
          <Basics opened={opened} draft={draft} secrets={secrets[0]} edit={edit} />
          <Versions
            opened={opened}
            onCompare={(chosen) => show({ comparison: chosen })}
            onError={(error) => show({ error })}
          />
        </div>
      </div>
    </>
  );
}

function isFolded({ key, macro }: FormField, { values }: OpenedTask): boolean {
  // It is another name for `reuse_browser`, so it is shown only to be turned off.
  if (key === 'keep_warm') return values[macro] === '1';
  return !['test', 'secrets', ...PROJECT_KEYS, ...UNUSED_KEYS].includes(key);
}

function Heading(props: { editing: DraftControls; trial: TrialControls; onTry(): void; onSave(): void }): JSX.Element {
  const { opened, isChanged, isSaving, savedAt, error, refresh } = props.editing;
  const { task, notices } = opened;
  const { isBusy, stop } = props.trial;
  useEffect(() => {
    const timer = task?.state === 'queued' || task?.state === 'running' ? setTimeout(refresh, STATE_POLL_MS) : 0;
    return () => clearTimeout(timer);
  }, [task]);
  return (
    <>
      <header class="card editor-heading">
        <div>
          <h1>{task?.name ?? 'New transaction'}</h1>
          {task && (
            <div class="task-actions">
              <TaskState task={task} />
              <TaskActions task={task} onChange={refresh} />
              <a href={wizardAddress(task.id)}>Open in the wizard</a>
            </div>
          )}
        </div>
        <div class="task-actions">
          <span class="muted">{isChanged && 'Not saved'}</span>
          <button type="button" title="Ctrl+Enter in the test" onClick={isBusy ? stop : props.onTry}>
            {isBusy ? 'Stop' : 'Try'}
          </button>
          <button type="button" class="primary" aria-disabled={isSaving} onClick={props.onSave}>
            Save
          </button>
        </div>
      </header>
      {[error ?? [], notices].flat().map((line) => (
        <Notice key={line} tone={line === error ? 'down' : 'flaky'}>
          <span role="alert">{line}</span>
        </Notice>
      ))}
      {task && savedAt && <SavedRun key={savedAt} task={task} savedAt={savedAt} />}
    </>
  );
}
