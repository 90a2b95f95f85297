/** Loaded by the reporter when a config has several projects. */
export { twinFinder } from '../project/twins.ts';
