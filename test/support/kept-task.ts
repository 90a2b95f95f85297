import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { containersOf, docker } from './engine.ts';
import { tempDir } from './files.ts';
import { type MonitorOptions, monitor, type Spec, spawnMonitor } from './monitor.ts';

/** A task that keeps its container, which goes when the test ends. */
export function keptTask(keeping: object, options: MonitorOptions = {}) {
  const identity = { task: `kept-${randomUUID()}`, stateDir: tempDir(), ...options };
  const containers = () => containersOf(identity.task);
  onTestFinished(async () => {
    for (const id of await containers()) await docker('rm', '--force', '--volumes', id);
  });
  // The tests share an engine, and none may lose its place to the others' containers.
  const always = { kept_memory_percent: 100, ...keeping };
  return {
    containers,
    run: (spec: Spec, settings = {}) => monitor(spec, { ...always, ...settings }, identity),
    spawn: (spec: Spec, more?: MonitorOptions) => spawnMonitor(spec, always, { ...identity, ...more }),
  };
}
