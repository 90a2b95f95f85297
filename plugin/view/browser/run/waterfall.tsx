import type { JSX } from 'preact';
import type { KeptLog } from '../../formats/run-details.ts';
import { bytes, count, duration, NONE } from '../format.ts';
import { type RequestGroup, requestsByStep, type TimedRequest } from '../model/requests.ts';
import type { Run } from '../model/run.ts';
import { share } from './timeline.tsx';

const TONES = { failed: 'down', pending: 'flaky', fine: 'fine' } as const;

/** The requests of each step. A step starts unfolded if it failed, or if one of its requests did or was pending. */
export function Waterfall({ run, log }: { run: Run; log: KeptLog }): JSX.Element | null {
  const groups = requestsByStep(run, log);
  if (groups.length === 0) return null;
  const opened = log.requests.find(({ type }) => type === 'document') ?? log.requests[0];
  const origin = /^\w+:\/\/[^/]+/.exec(opened?.url ?? '')?.[0] ?? '';
  return (
    <section class="waterfall" aria-label="Requests">
      <h3>Requests {origin && <span class="muted">Paths without a host are on {origin}</span>}</h3>
      {groups.map((group) => (
        <Step key={group.name} group={group} origin={origin} />
      ))}
      {log.omitted.requests > 0 && (
        <p class="muted">{count(log.omitted.requests, 'more request')} went well, and are not shown.</p>
      )}
    </section>
  );
}

function Step({ group: { name, stepFailed, requests }, origin }: { group: RequestGroup; origin: string }): JSX.Element {
  const [failed = 0, pending = 0] = ['failed', 'pending'].map(
    (kind) => requests.filter(({ trouble }) => trouble === kind).length,
  );
  const fromMs = Math.min(...requests.map(({ startMs }) => startMs));
  const spanMs = Math.max(...requests.map(({ untilMs }) => untilMs)) - fromMs;
  return (
    <details open={stepFailed || failed + pending > 0}>
      <summary>
        <b>{name}</b> <span class="muted">{count(requests.length, 'request')}</span>{' '}
        {failed > 0 && <b class="down">{failed} failed</b>} {pending > 0 && <b class="flaky">{pending} pending</b>}
      </summary>
      <table>
        <thead>
          <tr>
            <th>Status</th>
            <th class="address">Request</th>
            <th class="figure size">Size</th>
            <th class="figure">Time</th>
            <th class="axis">
              <span>{duration(fromMs)}</span> <span>{duration(fromMs + spanMs)}</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {requests.map((request) => (
            <Row key={request.id} request={request} origin={origin} fromMs={fromMs} spanMs={spanMs} />
          ))}
        </tbody>
      </table>
    </details>
  );
}

function Row(props: { request: TimedRequest; origin: string; fromMs: number; spanMs: number }): JSX.Element {
  const { request, origin, fromMs, spanMs } = props;
  const { method, url, type, status, trouble, startMs, untilMs, answeredMs = untilMs } = request;
  const notes = [
    trouble === 'failed' && request.failure,
    request.body,
    request.requestId && `Request id ${request.requestId}`,
    request.traceId && `Trace id ${request.traceId}`,
  ].filter(Boolean);
  const stages = Object.entries(request.timing ?? {}).map(([stage, ms]) => `${STAGES[stage]} ${duration(ms)}`);
  const unanswered = trouble ?? (request.cancelled || request.routed ? 'cancelled' : NONE);
  return (
    <tr class={TONES[trouble ?? 'fine']}>
      <td class="status">{trouble === 'pending' ? trouble : (status ?? unanswered)}</td>
      <td class="address">
        {method} {url.startsWith(`${origin}/`) ? url.slice(origin.length) : url}{' '}
        <span class="muted">{[type, request.routed, request.servedBy].filter(Boolean).join(', ')}</span>
        {notes.length > 0 && <small>{notes.join(' · ')}</small>}
      </td>
      <td class="figure size">{(request.bytes ?? 0) > 0 ? bytes(request.bytes ?? 0) : NONE}</td>
      <td class="figure">{duration(untilMs - startMs)}</td>
      <td class="track" title={stages.join(', ')}>
        <div
          style={{
            marginLeft: share(startMs - fromMs, spanMs),
            width: share(untilMs - startMs, spanMs),
            '--waiting': share(answeredMs - startMs, untilMs - startMs),
          }}
        />
      </td>
    </tr>
  );
}

const STAGES: Record<string, string> = {
  redirects: 'Redirects',
  dns: 'DNS',
  connect: 'Connect',
  tls: 'TLS',
  firstByte: 'First byte',
};
