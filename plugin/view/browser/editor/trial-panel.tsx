import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { LiveStep, TrialResult } from '../../formats/trial.ts';
import { duration } from '../format.ts';
import { Icon } from '../parts/badge.tsx';
import { Empty, Notice } from '../parts/states.tsx';
import { RunView } from '../run/run-view.tsx';
import { codeEditorClass } from './code-field.tsx';
import type { TrialControls } from './use-trial.ts';

interface Props {
  trial: TrialControls;
  /** The draft's test, while it is still the one that was tried. */
  text?: string;
  onChange(text: string): void;
}

const STATES = {
  waiting: 'Waiting for the Discovery server, which looks for work every few seconds…',
  running: 'Running…',
  stopping: 'Stopping…',
  stopped: 'Stopped.',
  ended: 'Ended. Nothing was saved, and nobody was alerted.',
};

export function TrialPanel({ trial, text, onChange }: Props): JSX.Element {
  const { state, progress, error } = trial;
  const results = state === 'ended' ? progress?.results : undefined;
  const panel = useRef<HTMLElement>(null);
  useEffect(() => void (state === 'waiting' && panel.current?.scrollIntoView({ block: 'nearest' })), [state]);
  return (
    <section class="card trial" aria-label="Trial" ref={panel}>
      <header>
        <h2>Trial</h2>
        <span role="status" class="muted">
          {state && !error && STATES[state]}
        </span>
      </header>
      {!state && (
        <Empty title="Try the draft before you save it">
          It runs on the real worker with the real secrets, and makes no agent, alert or history.
        </Empty>
      )}
      {[error ?? [], results ? (progress?.warnings ?? []) : []].flat().map((line) => (
        <Notice key={line} tone="flaky">
          <span role="alert">{line}</span>
        </Notice>
      ))}
      {results?.map((result) => <Result key={result.title} {...{ result, text, onChange }} />) ??
        progress?.tests.map(({ title, steps }) => (
          <div key={title} class="live">
            <h3>{title}</h3>
            <ol>{steps.map(liveStep)}</ol>
          </div>
        ))}
    </section>
  );
}

function liveStep({ title, depth, ms, failed }: LiveStep, index: number): JSX.Element {
  return (
    <li key={index} style={{ marginLeft: `${depth * 20}px` }}>
      <Icon condition={failed ? 'down' : ms === undefined ? 'stale' : 'up'} />
      {title} <span class="muted">{ms !== undefined && duration(ms)}</span>
    </li>
  );
}

function Result({ result, text, onChange }: { result: TrialResult } & Omit<Props, 'trial'>): JSX.Element {
  const { title, run, details, screenshot, line, locator } = result;
  const mended = text && line && locator ? codeEditorClass()?.withLocator(text, line, locator) : undefined;
  const picture = screenshot !== undefined && (
    <img class="screenshot" alt="The page when the test failed" src={screenshot} />
  );
  return (
    <article>
      <h3>{title}</h3>
      {locator && (
        <Notice tone="flaky">
          The element of line {line} may now be <code>{locator}</code>.{' '}
          {mended && (
            <button type="button" class="small" onClick={() => onChange(mended)}>
              Use this locator
            </button>
          )}
        </Notice>
      )}
      <RunView run={run} details={details} screenshot={picture} />
    </article>
  );
}
