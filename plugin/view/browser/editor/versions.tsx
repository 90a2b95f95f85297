import type { JSX } from 'preact';
import { moment } from '../format.ts';
import { Notice } from '../parts/states.tsx';
import { type Draft, editorApi, type OpenedTask, type Version } from './api.ts';
import { differences } from './drafts.ts';

/** What the draft is being compared with. */
export interface Comparison extends Pick<Version, 'name' | 'interval' | 'values'> {
  title: string;
}

interface Props {
  opened: OpenedTask;
  onCompare(comparison: Comparison): void;
  onError(message: string): void;
}

export function Versions({ opened: { task, versions }, onCompare, onError }: Props): JSX.Element | null {
  if (!task || versions.length === 0) return null;
  const compare = (number: number): Promise<void> =>
    editorApi.version(task.id, number).then(
      (version) =>
        version ? onCompare({ ...version, title: `version ${number}` }) : onError('That version is no longer kept.'),
      (thrown: Error) => onError(thrown.message),
    );
  return (
    <section class="card versions" aria-label="Versions">
      <header>
        <h2>Versions</h2>
      </header>
      <ol>
        {versions.map(({ number, user, at }) => (
          <li key={number}>
            <span>
              <b>{number}.</b> {moment(at)} <span class="muted">{user ? `by ${user}` : 'as it was found'}</span>
            </span>
            <button
              type="button"
              class="small"
              aria-label={`Compare with version ${number}`}
              onClick={() => compare(number)}
            >
              Compare
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

interface ComparingProps {
  comparison: Comparison;
  opened: OpenedTask;
  draft: Draft;
  onRestore(): void;
  onClose(): void;
}

export function Comparing({ comparison, opened, draft, onRestore, onClose }: ComparingProps): JSX.Element {
  return (
    <Notice tone="stale">
      <p role="status">
        Comparing with <b>{comparison.title}</b>. Red lines are only there, and green ones only in the draft.
      </p>
      <ul>
        {differences(comparison, draft, opened.fields).map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      <p class="task-actions">
        <button type="button" class="small" onClick={onRestore}>
          Restore it into the draft
        </button>
        <button type="button" class="small" onClick={onClose}>
          Stop comparing
        </button>
      </p>
    </Notice>
  );
}
