import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import { Fault } from '../../../runner/fault.ts';
import type { Verdicts } from '../../../runner/verdict/verdicts.ts';
import { type Report, withWarnings } from '../../report/agent.ts';
import { agentOf, taskId } from '../../report/identity.ts';
import type { Task } from '../../task/task.ts';
import { INCIDENTS_FOLDER } from '../../view/formats/kept-runs.ts';
import { STATE_OF } from '../../view/formats/run-record.ts';
import { openDebugFolder } from './debug-folder.ts';
import { type Evidence, notKept } from './evidence.ts';
import { type Failure, holdsExpired, keepFailures, pruneIncidents } from './incidents.ts';

export interface Run {
  task: Task;
  verdicts: Verdicts;
  evidence: Pick<Evidence, 'kept'>;
  redactor: Redactor;
}

/** Keeps the evidence of a run's failures past their recovery. Returns the report, with a warning if that failed. */
export function keepIncidents(report: Report, run: Run, nowMs = Date.now()): Report {
  const root = run.task.roots.debug;
  sweep(root, nowMs);
  const failures = failuresIn(report, run);
  if (failures.length === 0) return report;

  const directory = join(INCIDENTS_FOLDER, taskId(run.task.name));
  try {
    using folder = openDebugFolder(root, directory);
    try {
      keepFailures(folder.path, failures);
    } finally {
      pruneIncidents(folder.path, nowMs);
    }
    return report;
  } catch (thrown) {
    const reason = thrown instanceof Fault ? 'this plugin did not make that folder, or others may write to it' : thrown;
    return withWarnings(report, [run.redactor.text(notKept(join(root, directory), reason))]);
  }
}

function failuresIn({ agents }: Report, { task, verdicts, evidence: { kept }, redactor }: Run): Failure[] {
  if (!kept) return [];
  const records = new Map(agents.map(({ name, record }) => [name, record]));
  return verdicts.tests.flatMap((test) => {
    const agent = agentOf(test, task.settings.agent_prefix, redactor).name;
    const record = records.get(agent);
    const files = (test.evidence ?? []).map(({ kind, path }) => ({ kind, path: join(kept.folder, path) }));
    return record && STATE_OF[record.verdict] === 'down' ? [{ agent, record, files }] : [];
  });
}

/** Every run does this for every task: traces hold passwords, and a deleted task cannot remove its own. */
function sweep(root: string, nowMs: number): void {
  for (const task of namesIn(join(root, INCIDENTS_FOLDER))) {
    if (!holdsExpired(namesIn(join(root, INCIDENTS_FOLDER, task)), nowMs)) continue;
    try {
      using folder = openDebugFolder(root, join(INCIDENTS_FOLDER, task));
      pruneIncidents(folder.path, nowMs);
    } catch {
      // The folder's own task warns of it at its next failure.
    }
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
