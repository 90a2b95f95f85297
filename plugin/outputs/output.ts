import type { Trace } from '../../runner/scope.ts';
import { print } from '../print.ts';
import type { Agent, Report } from '../report/agent.ts';
import { discoveryJson } from './discovery-json.ts';
import { type Placement, placement } from './placement.ts';

/** A way of telling Pandora. */
export interface Output {
  placement: Placement;
  /** What it cannot express of the command line. */
  warnings: string[];
  /** Comes before the run, and resolves to whether there is to be one. */
  begin?(): Promise<boolean>;
  /** Set if it needs to know the agents, without their modules, as soon as Playwright has listed the tests. */
  listed?(agents: Agent[], isComplete: boolean): void;
  /** Resolves to whether all of the report arrived. Once `signal` aborts, it keeps or drops the rest. */
  deliver(report: Report, signal: AbortSignal, trace: Trace): Promise<boolean>;
}

/** Prints the report as Discovery JSON. */
export function discoveryOutput({ group, interval }: { group: string; interval: string }): Output {
  const placed = placement(group, interval, 'json');
  return {
    ...placed,
    deliver: async (report) => {
      print(`${discoveryJson(report, placed.placement)}\n`);
      return true;
    },
  };
}
