import { resolve, sep } from 'node:path';
import { explain, Fault } from '../../../runner/fault.ts';
import type { Scope } from '../../../runner/scope.ts';
import { taskId } from '../../report/identity.ts';
import { insideRoot, USUAL_DEBUG_DIRECTORY } from '../../task/roots.ts';
import { SETTINGS } from '../../task/settings.ts';
import type { Task } from '../../task/task.ts';
import { INCIDENTS_FOLDER } from '../../view/formats/kept-runs.ts';
import { type Evidence, noEvidence, notKept } from './evidence.ts';

/** With `debug`, a run's evidence goes to the task's debug folder. */
export async function debugEvidence(task: Task, { redactor, trace }: Scope): Promise<Evidence> {
  if (!task.settings.debug || task.fault) return noEvidence();
  const [{ openDebugFolder }, { folderEvidence }] = await Promise.all([
    import('./debug-folder.ts'),
    import('./folder-evidence.ts'),
  ]);
  const own = SETTINGS.debug_directory.default;
  const written =
    task.settings.debug_directory.replace(/\/+$/, '') === USUAL_DEBUG_DIRECTORY ? own : task.settings.debug_directory;
  const directory = written.replaceAll('_taskid_', taskId(task.name));
  try {
    refuseIncidents(task.roots.debug, directory);
    const folder = openDebugFolder(task.roots.debug, directory, written.includes(own));
    trace(`Evidence goes to ${folder.shown}`);
    return folderEvidence(folder, { keepPassed: false, htmlReport: false }, task, redactor);
  } catch (thrown) {
    // The default is nobody's mistake, and must not stop the monitoring.
    if (thrown instanceof Fault && written !== own) return { ...noEvidence(), fault: thrown };
    const warning = thrown instanceof Fault ? explain(thrown) : notKept(resolve(task.roots.debug, directory), thrown);
    return noEvidence(redactor.text(warning));
  }
}

/** Each run empties its debug folder, which must not cost any task its past incidents. */
function refuseIncidents(root: string, directory: string): void {
  if (!insideRoot(root, directory, 'debug_directory').split(sep).includes(INCIDENTS_FOLDER)) return;
  throw new Fault('task', `debug_directory cannot be used: ${INCIDENTS_FOLDER} holds the evidence of past incidents.`, {
    remedy: 'Name another folder.',
  });
}
