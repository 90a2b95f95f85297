import type { JSX } from 'preact';
import type { DetailedStep } from '../../formats/run-details.ts';
import { duration } from '../format.ts';
import type { Run } from '../model/run.ts';
import type { Condition } from '../model/transaction.ts';
import { Icon } from '../parts/badge.tsx';

export interface UsualTime {
  name: string;
  medianMs?: number;
}

interface Props {
  run: Run;
  /** In place of the run's phases, which are only the outermost steps. */
  steps?: readonly DetailedStep[];
  usualTimes?: readonly UsualTime[];
}

const OUTCOMES: Record<string, [Condition, string]> = {
  failed: ['down', 'failed'],
  skipped: ['skipped', 'skipped'],
  unreached: ['skipped', 'not reached'],
};

/** A run's steps in order, as bars on one time axis, each beside the time that it usually takes. */
export function Timeline({ run, steps = run.phases ?? [], usualTimes }: Props): JSX.Element | null {
  if (steps.length === 0) {
    const couldHave = run.verdict === 'passed' && !run.rebuilt;
    return couldHave ? <p class="muted">Wrap the test's actions in test.step() to see each one's time.</p> : null;
  }
  const totalMs = Math.max(1, run.ms ?? 0, ...steps.map(({ start = 0, ms = 0 }) => start + ms));
  const isTimed = steps.some(({ ms }) => ms !== undefined);
  return (
    <table class="timeline">
      <thead>
        <tr>
          <th>Step</th>
          <th class="axis">
            {isTimed ? (
              <>
                <span>0</span> <span>{duration(totalMs)}</span>
              </>
            ) : (
              'This run was not timed'
            )}
          </th>
          <th class="figure">Time</th>
          {usualTimes && <th class="figure usual">Usually</th>}
        </tr>
      </thead>
      <tbody>
        {steps.map(({ name, status, start = 0, ms, depth = 0 }, index) => {
          const [condition, word] = (status && Object.hasOwn(OUTCOMES, status) && OUTCOMES[status]) || ['up', ''];
          const usual = depth === 0 ? usualTimes?.find((step) => step.name === name) : undefined;
          return (
            <tr key={index} class={depth > 0 ? `${condition} nested` : condition}>
              <th scope="row" style={{ paddingLeft: `${Math.min(depth, 6) * 16}px` }}>
                <Icon condition={condition} />
                {name} {word && <em>{word}</em>}
              </th>
              <td class="track">
                {ms !== undefined && <div style={{ marginLeft: share(start, totalMs), width: share(ms, totalMs) }} />}
              </td>
              <td class="figure">{duration(ms)}</td>
              {usualTimes && <td class="figure usual muted">{duration(usual?.medianMs)}</td>}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

/** As a CSS percentage. */
export function share(ms: number, ofMs: number): string {
  return `${((ms / Math.max(1, ofMs)) * 100).toFixed(2)}%`;
}
