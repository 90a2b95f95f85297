import { resolve, sep } from 'node:path';
import type { EvidenceRequest } from '../../../docker/protocol/evidence.ts';
import type { Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import { codeOrMessage, explain, Fault } from '../../../runner/fault.ts';
import type { Observer } from '../../../runner/harvest/observations.ts';
import type { Scope } from '../../../runner/scope.ts';
import { withWarnings } from '../../../runner/verdict/judge.ts';
import type { JudgeOptions } from '../../../runner/verdict/judge-test.ts';
import type { Verdicts } from '../../../runner/verdict/verdicts.ts';
import type { Report } from '../../report/agent.ts';
import { agentOf, taskId } from '../../report/identity.ts';
import { shownRun } from '../../report/shown-run.ts';
import { insideRoot, USUAL_DEBUG_DIRECTORY } from '../../task/roots.ts';
import type { Task } from '../../task/task.ts';
import { STORE_FOLDER } from '../../view/formats/kept-runs.ts';
import { type HeldFolder, openDebugFolder } from './debug-folder.ts';
import { Draft } from './draft.ts';
import { hasStore, keepRuns, openStoreFolder, sweep } from './run-store.ts';
import { EvidenceSink } from './sink.ts';

/** A folder that has passed `claim`, and what to call it in a message. */
type Folder = Pick<HeldFolder, 'path' | 'shown'> & Partial<Disposable>;

/** Where a run's files go. The folders are disposed with the evidence. */
interface EvidenceFolders {
  /** The task's folder of the run store. */
  store?: Folder;
  /** The debug folder, or `test --output`: it gets the whole run in the place of the last, with its reports. */
  exported?: { folder: Folder; request: EvidenceRequest };
  warnings?: string[];
  fault?: Fault;
}

/** Takes in the files that a run's jobs send, then exports and stores them. Trouble with that is a warning. */
export class Evidence implements Disposable {
  /** What to ask each job for, besides what it always sends. */
  readonly request?: EvidenceRequest;
  /** Why the run must not start. */
  readonly fault?: Fault;
  readonly files: JudgeOptions['files'];
  readonly observe: Observer;
  /** Set by `finish` if the export's folder now holds this run: Playwright's own reports, relative to it. */
  reports?: string[];
  readonly #task: Task;
  readonly #redactor: Redactor;
  readonly #folders: EvidenceFolders;
  readonly #warnings: string[];
  readonly #draft?: Draft;
  readonly #sink?: EvidenceSink;

  constructor(task: Task, redactor: Redactor, folders: EvidenceFolders = {}) {
    [this.#task, this.#redactor, this.#folders] = [task, redactor, folders];
    this.#warnings = [...(folders.warnings ?? [])];
    const folder = folders.exported?.folder ?? folders.store;
    try {
      this.#draft = folder && new Draft(folder.path);
      this.request = folders.exported?.request;
    } catch (thrown) {
      this.#warnings.push(notKept(folder?.shown ?? '', thrown));
    }
    this.#sink = this.#draft && new EvidenceSink(this.#draft, redactor, this.request?.htmlReport === true);
    this.fault = folders.fault;
    this.files = this.#sink?.files;
    this.observe = this.#sink?.observe ?? (() => {});
  }

  /** Whether a failure's files would be kept. */
  get isStored(): boolean {
    return this.#folders.store !== undefined;
  }

  /** Once the jobs have ended: writes the export, and returns the verdicts with the evidence's warnings. */
  async finish(judged: Verdicts): Promise<Verdicts> {
    const verdicts = withWarnings(judged, [...this.#warnings, ...(this.#sink?.close() ?? [])], this.#redactor);
    const { exported } = this.#folders;
    // The run that kept this one from starting is the latest.
    if (!exported || !this.#draft || (verdicts.fault?.kind === 'busy' && verdicts.tests.length === 0)) return verdicts;
    try {
      const { writeReports } = await import('./export.ts');
      writeReports(this.#draft, shownRun(verdicts, this.#task, this.#redactor));
      this.#draft.publish();
      this.reports = this.#sink?.reports.toSorted();
      return verdicts;
    } catch (thrown) {
      return withWarnings(verdicts, [notKept(exported.folder.shown, thrown)], this.#redactor);
    }
  }

  /** Puts each test's run in the store, under the record that `report` has of it. Returns its warnings. */
  keep(report: Pick<Report, 'agents'>, { tests }: Pick<Verdicts, 'tests'>, nowMs = Date.now()): string[] {
    const { store, exported } = this.#folders;
    if (!store || !this.#draft) return [];
    sweep(this.#task.roots.debug, nowMs);
    const records = new Map(report.agents.map(({ name, record }) => [name, record]));
    const runs = tests.flatMap((test) => {
      const agent = agentOf(test, this.#task.settings.agent_prefix, this.#redactor).name;
      const record = records.get(agent);
      return record ? [{ agent, record, test }] : [];
    });
    try {
      keepRuns(store.path, runs, exported && this.reports ? exported.folder.path : this.#draft.path, nowMs);
      return [];
    } catch (thrown) {
      return [this.#redactor.text(notKept(store.shown, thrown))];
    }
  }

  [Symbol.dispose](): void {
    for (const held of [this.#draft, this.#folders.store, this.#folders.exported?.folder]) held?.[Symbol.dispose]?.();
  }
}

/** A monitoring run's evidence goes to the run store, and with `debug` also to the task's debug folder. */
export function monitorEvidence(task: Task, { redactor, trace }: Pick<Scope, 'redactor' | 'trace'>): Evidence {
  const folders: EvidenceFolders = task.settings.debug && !task.fault ? debugExport(task) : {};
  if (folders.exported) trace(`Evidence goes to ${folders.exported.folder.shown}`);
  const [root, name] = [task.roots.debug, taskId(task.name)];
  try {
    if (!task.fault && !folders.fault && hasStore(root)) folders.store = openStoreFolder(root, name);
  } catch (thrown) {
    const reason = thrown instanceof Fault ? 'this plugin did not make that folder, or others may write to it' : thrown;
    folders.warnings ??= [notKept(resolve(root, STORE_FOLDER, name), reason)];
  }
  return new Evidence(task, redactor, folders);
}

function debugExport({ name, roots, settings: { debug_directory: typed } }: Task): EvidenceFolders {
  const own = '_taskid_';
  const written = typed.replace(/\/+$/, '') === USUAL_DEBUG_DIRECTORY ? own : typed;
  const directory = written.replaceAll('_taskid_', taskId(name));
  try {
    // Each run empties its debug folder, which must not cost any task its kept runs.
    if (insideRoot(roots.debug, directory, 'debug_directory').split(sep).includes(STORE_FOLDER)) {
      const message = `debug_directory cannot be used: ${STORE_FOLDER} holds the evidence of past incidents.`;
      throw new Fault('task', message, { remedy: 'Name another folder.' });
    }
    const folder = openDebugFolder(roots.debug, directory, written.includes(own));
    return { exported: { folder, request: { keepPassed: false, htmlReport: false } } };
  } catch (thrown) {
    // The default is nobody's mistake, and must not stop the monitoring.
    if (thrown instanceof Fault && written !== own) return { fault: thrown };
    return { warnings: [thrown instanceof Fault ? explain(thrown) : notKept(resolve(roots.debug, directory), thrown)] };
  }
}

function notKept(folder: string, thrown: unknown): string {
  return `This run's evidence could not be written to ${folder} (${codeOrMessage(thrown)}). Check its permissions and the free space.`;
}
