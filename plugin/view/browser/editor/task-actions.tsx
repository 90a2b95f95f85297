import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { VIEW_ADDRESS } from '../../formats/addresses.ts';
import { hrefOf } from '../address.ts';
import { editorApi, type ManagedTask } from './api.ts';

/** Runs a request for a button, and keeps what went wrong. */
function useAction(onDone: () => void): { error: string; act(request: Promise<unknown>): void } {
  const [error, setError] = useState('');
  const act = (request: Promise<unknown>): void => {
    setError('');
    request.then(onDone, (thrown: Error) => setError(thrown.message));
  };
  return { error, act };
}

export function TaskActions({ task, onChange }: { task: ManagedTask; onChange(): void }): JSX.Element {
  const { error, act } = useAction(onChange);
  const isStopped = task.state === 'stopped';
  return (
    <div class="task-actions">
      {!isStopped && (
        <button type="button" class="small" onClick={() => act(editorApi.act('run', task.id))}>
          Run now
        </button>
      )}
      <button type="button" class="small" onClick={() => act(editorApi.act(isStopped ? 'resume' : 'pause', task.id))}>
        {isStopped ? 'Resume' : 'Pause'}
      </button>
      <a class="button small" href={hrefOf({ edit: 'new', copy: String(task.id) })}>
        Copy
      </a>
      <Deletion
        question={`Delete the task ${task.name}? Its versions go with it. Its agents hold the history of its runs.`}
        ways={{
          'Delete, and keep the agents': () => act(editorApi.delete(task.id, false)),
          'Delete with the agents': () => act(editorApi.delete(task.id, true)),
        }}
      />
      {error && <strong role="alert">{error}</strong>}
    </div>
  );
}

export function DeleteRetired({ agent, title }: { agent: string; title: string }): JSX.Element {
  const { error, act } = useAction(() => location.assign(VIEW_ADDRESS));
  return (
    <>
      <Deletion
        question={`Delete ${title}, with its agent and all of its history?`}
        ways={{ 'Delete for good': () => act(editorApi.deleteAgent(agent)) }}
      />
      {error && <strong role="alert">{error}</strong>}
    </>
  );
}

function Deletion({ question, ways }: { question: string; ways: Record<string, () => void> }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const choices = Object.entries({ Cancel: () => {}, ...ways });
  return (
    <>
      <button type="button" class="small" onClick={() => dialog.current?.showModal()}>
        Delete
      </button>
      <dialog ref={dialog} aria-label="Delete">
        <p>{question}</p>
        <form method="dialog" class="task-actions">
          {choices.map(([label, choose]) => (
            <button key={label} type="submit" onClick={choose}>
              {label}
            </button>
          ))}
        </form>
      </dialog>
    </>
  );
}
