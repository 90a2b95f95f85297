/** Draws one run, in the console and in `index.html`. So nothing in this folder may need the console or a script. */
import type { ComponentChildren, JSX } from 'preact';
import { groupBy } from '../../../../docker/common/lists.ts';
import type { RunDetails } from '../../formats/run-details.ts';
import type { RecordedLocation, RunVerdict } from '../../formats/run-record.ts';
import { count, duration, fullMoment, moment, span } from '../format.ts';
import { failedStep, gist, type Run } from '../model/run.ts';
import { VERDICTS } from '../model/transaction.ts';
import { Badge } from '../parts/badge.tsx';
import { Timeline, type UsualTime } from './timeline.tsx';
import { Waterfall } from './waterfall.tsx';

interface Props {
  run: Run;
  details?: RunDetails;
  /** The picture of the failure, and the last good one of its step. */
  screenshot?: JSX.Element | false;
  lastGood?: JSX.Element | false;
  usualTimes?: readonly UsualTime[];
  /** With it, the run's time and age are shown. */
  now?: number;
  /** The run no longer says how the site is. */
  faded?: boolean;
  /** Links to the run's files, and notes on them. */
  children?: ComponentChildren;
}

export function RunView({ run, details, screenshot, lastGood, usualTimes, now, faded, children }: Props): JSX.Element {
  const { label, condition } = VERDICTS[run.verdict];
  const { log, changes, steps, lastGoodAt } = details ?? {};
  const facts = [
    now !== undefined && `${fullMoment(run.at)} (${span(now - run.at)} ago)`,
    run.ms !== undefined && `took ${duration(run.ms)}`,
    (run.attempts ?? 1) > 1 && count(run.attempts ?? 1, 'attempt'),
    run.cause && run.cause !== 'none' && `cause: ${run.cause}`,
    run.commit && `commit ${run.commit.slice(0, 8)}`,
  ];
  const logged = log?.errors.map(({ text, url }) => (url ? `${text} (${url})` : text));
  return (
    <div class={faded ? 'run-details faded' : 'run-details'}>
      <p class="facts">
        <Badge condition={condition} label={label} /> <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
      </p>
      <div>
        <Problem run={run} />
        <Lines title="What changed" class="changes" lines={changes} />
        {screenshot && lastGood && (
          <div class="pictures">
            <figure>
              <figcaption>This run</figcaption>
              {screenshot}
            </figure>
            <figure>
              <figcaption>Last good run{lastGoodAt && `, ${moment(lastGoodAt)}`}</figcaption>
              {lastGood}
            </figure>
          </div>
        )}
        <RunLocations run={run} />
        <Timeline run={run} steps={steps} usualTimes={usualTimes} />
        {!log && <Lines title="Failed requests" class="clues" lines={run.clues?.failedRequests} />}
        <Lines title="Console errors" class="clues" lines={logged ?? run.clues?.consoleErrors} />
        <Lines title="Dialogs" class="clues" lines={log?.dialogs.map(({ type, message }) => `${type}: ${message}`)} />
        {run.cut && <p class="muted">The record was shortened to fit. The agent's modules have the rest.</p>}
        {run.rebuilt && <p class="muted">This run has no record, and was put together from the agent's modules.</p>}
      </div>
      {screenshot && !lastGood && <aside>{screenshot}</aside>}
      {log && <Waterfall run={run} log={log} />}
      {children}
    </div>
  );
}

function Problem({ run }: { run: Run }): JSX.Element | null {
  if (!run.error) return null;
  const step = failedStep(run);
  const rest = run.error.trim().split('\n').slice(1).join('\n').replace(/^\n+/, '');
  const leads: Partial<Record<RunVerdict, string>> = {
    passed: 'The test caught this error',
    flaky: 'The first attempt failed',
    partial: 'Too few locations saw it fail for the site to count as down',
    failed: step ? `Broken at “${step}”` : 'The test failed',
    'not-run': 'An earlier failure kept this test from running',
    skipped: 'The test was skipped, so the site was not measured',
    fault: 'The monitor failed, so the site was not measured',
  };
  return (
    <div class={`problem ${VERDICTS[run.verdict].condition}`}>
      <h3>{leads[run.verdict] ?? VERDICTS[run.verdict].label}</h3>
      <p>{gist(run)}</p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only with the focus. */}
      {rest && <pre tabIndex={0}>{rest}</pre>}
      {run.remedy && (
        <p>
          <b>What to do:</b> {run.remedy}
        </p>
      )}
    </div>
  );
}

/** What each location made of the run, side by side. */
function RunLocations({ run: { locations, from } }: { run: Run }): JSX.Element | null {
  if (!locations?.length) return null;
  return (
    <ul class="run-locations" aria-label="Locations">
      {locations.map((seen) => (
        <li key={seen.name} class={VERDICTS[seen.verdict].condition}>
          <b>{seen.name}</b> <span class="figure">{duration(seen.ms)}</span>{' '}
          <Badge condition={VERDICTS[seen.verdict].condition} label={locationLabel(seen)} />{' '}
          {seen.name === from && <span class="muted">Steps shown </span>}
          {seen.error && (
            <span class="reason" title={seen.error}>
              {seen.error}
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}

export function locationLabel({ verdict }: Pick<RecordedLocation, 'verdict'>): string {
  return verdict === 'fault' ? 'Out' : VERDICTS[verdict].label;
}

/** A line that is repeated is shown once, with its count. */
function Lines({
  title,
  lines = [],
  class: kind,
}: {
  title: string;
  class: string;
  lines?: string[];
}): JSX.Element | null {
  if (lines.length === 0) return null;
  return (
    <div class={kind}>
      <h3>{title}</h3>
      <ul>
        {[...groupBy(lines, (line) => line)].map(([line, { length: times }]) => (
          <li key={line}>
            {line} {times > 1 && <span class="muted">× {times}</span>}
          </li>
        ))}
      </ul>
    </div>
  );
}
