import type { JSX } from 'preact';
import { moment, reading, span } from '../format.ts';
import { MODULE_STATUS, type Module } from '../model/answers.ts';
import { moduleOf, SAME_RUN_MS } from '../model/from-modules.ts';
import type { SectionProps } from '../model/in-range.ts';
import { stateOf } from '../model/run.ts';
import type { Condition } from '../model/transaction.ts';
import { Link } from '../parts/link.tsx';
import { Notice } from '../parts/states.tsx';

/** The modules that can have thresholds. The others only repeat the verdict. */
const MEASURES = ['wux:global_time', 'wux:phase_time', 'pw:metric'];

const EXPLANATIONS: Partial<Record<Condition, string>> = {
  paused: 'The task is paused, so no test runs until someone resumes it.',
  suspended:
    'The task is not running: its wizard was left before the end. Edit it, and save it or press Complete setup.',
  'off-hours': "No test runs outside the task's active hours, and this time is left out of availability.",
  retired:
    'The task no longer has this test, which was renamed or removed. Its history stays until the agent is deleted.',
};

/** What the reader must know before trusting the rest of the page. */
export function Notices({ transaction, address }: SectionProps): JSX.Element {
  const { agent, condition, latest, since, now } = transaction;
  const runner = moduleOf(agent, 'pw:runner_status');
  const lastMeasured = latest?.verdict === 'fault' || latest?.verdict === 'skipped' ? latest.other : undefined;
  const overThreshold = agent.modules.filter(
    (module) => MEASURES.includes(module.kind) && isAlarming(module) && module.at >= (runner?.at ?? 0) - SAME_RUN_MS,
  );
  return (
    <>
      {condition === 'stale' && (
        <Notice tone="stale">
          <b>{since ? `Nothing has arrived for ${span(now - since)}` : 'Nothing has arrived yet'}</b>, so the site's
          state is not known.{' '}
          {latest && !latest.rebuilt && !latest.interval && !latest.cron
            ? 'The task has no interval: it runs when asked to.'
            : 'Check that the task still exists, and that the Discovery server is running.'}
        </Notice>
      )}
      {condition in EXPLANATIONS && <Notice tone={condition}>{EXPLANATIONS[condition]}</Notice>}
      {condition === 'maintenance' && (
        <Notice tone="maintenance">
          <b>Scheduled downtime: {transaction.timeline.spans.at(-1)?.name}.</b> This time is left out of availability.
        </Notice>
      )}
      {condition === 'changed' && (
        <Notice tone="changed">
          <b>It passes, but something changed:</b> {latest?.changed}
        </Notice>
      )}
      {condition === 'disabled' && (
        <Notice tone="disabled">
          <b>The agent or its status is disabled</b>, so Pandora drops its results. Enable it in the agent's set-up.
        </Notice>
      )}
      {lastMeasured && (
        <Notice tone={stateOf(lastMeasured) === 'down' ? 'down' : 'fault'}>
          <b>The site is not being measured.</b> It was {stateOf(lastMeasured)} in the{' '}
          <Link to={{ ...address, run: String(lastMeasured.at) }}>last measured run, {moment(lastMeasured.at)}</Link>.
        </Notice>
      )}
      {runner?.status === MODULE_STATUS.warning && latest?.verdict !== 'skipped' && (
        <Notice tone="flaky">
          <b>The monitor warns:</b> {runner.description}
        </Notice>
      )}
      {overThreshold.length > 0 && (
        <Notice tone="flaky">
          <b>Past a threshold:</b> {overThreshold.map((module) => `${module.name} is ${reading(module)}`).join('; ')}.
        </Notice>
      )}
    </>
  );
}

function isAlarming({ status }: Module): boolean {
  return status === MODULE_STATUS.warning || status === MODULE_STATUS.critical;
}
