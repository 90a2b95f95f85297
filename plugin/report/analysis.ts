import { MAX_ERROR_BYTES } from '../../docker/protocol/redactor/redactor.ts';
import { explain, Fault } from '../../runner/fault.ts';
import type { Scope } from '../../runner/scope.ts';
import type { ProjectFolder, TestFiles } from '../../runner/source/source.ts';
import type { StateStore } from '../state/store.ts';
import type { Settings } from '../task/settings.ts';
import type { Module } from './agent.ts';

/** What the static passes add to a report. */
export interface Analysis {
  /** Sections for the end of the full report. */
  appendices: string[];
  modules: Module[];
  warnings: string[];
}

export const NO_ANALYSIS: Analysis = { appendices: [], modules: [], warnings: [] };

const MAX_DETECT_MS = 2000;
const MAX_AUDIT_MS = 20_000;

/** A pasted test of this length is read in the margin that the deadline leaves. A longer one needs time to spare. */
const QUICK_SOURCE_LENGTH = 50_000;
const HINTS_MS = 2000;

/** Runs the passes that a task asks for, after its tests and in the time that they left. A failure is a warning. */
export async function analyse(
  files: TestFiles | undefined,
  settings: Settings,
  state: StateStore,
  scope: Scope,
): Promise<Analysis> {
  const found: Partial<Analysis>[] = [];
  const attempt = async (name: string, pass: () => Promise<Partial<Analysis>>): Promise<void> => {
    found.push(await pass().catch((thrown) => ({ warnings: [`${name} was skipped. ${explain(Fault.from(thrown))}`] })));
  };
  if (files?.kind === 'file' && settings.full_report)
    await attempt('The search for waits', () => hints(files.text, scope));
  if (files?.kind === 'project' && settings.full_report && settings.detect)
    await attempt('Detection', () => detection(files.dir, scope));
  if (files?.kind === 'project' && settings.audit)
    await attempt('The architecture audit', () => audit(files, state, scope));

  const { redactor } = scope;
  return {
    appendices: found.flatMap(({ appendices = [] }) => appendices.filter(Boolean).map((text) => redactor.text(text))),
    modules: found.flatMap(({ modules = [] }) =>
      modules.map((module) => ({ ...module, description: redactor.text(module.description ?? '', MAX_ERROR_BYTES) })),
    ),
    warnings: found.flatMap(({ warnings = [] }) => warnings.map((text) => redactor.text(text, MAX_ERROR_BYTES))),
  };
}

async function hints(source: string, scope: Scope): Promise<Partial<Analysis>> {
  if (source.length > QUICK_SOURCE_LENGTH && leftMs(scope) < HINTS_MS) return {};
  const lines = (await import('./audit.ts')).waitHints(source);
  return lines.length > 0 ? { appendices: [section('Hints', lines)] } : {};
}

async function detection(dir: string, scope: Scope): Promise<Partial<Analysis>> {
  const [{ detect }, { describeDetection }, { TimeLimit }] = await Promise.all([
    import('../../runner/analysis/detect/detect.ts'),
    import('../../runner/analysis/detect/describe.ts'),
    import('../../runner/analysis/discover/time-limit.ts'),
  ]);
  const limitMs = Math.min(MAX_DETECT_MS, leftMs(scope));
  const detected = limitMs > 0 ? new TimeLimit(limitMs).run(() => detect(dir)) : undefined;
  if (detected) return { appendices: [section('Detection', describeDetection(detected))] };
  throw new Fault('deadline', 'There was no time left for it.', {
    remedy: `Run it by hand: pandora_playwright detect ${dir}`,
  });
}

async function audit({ dir, boundary, checkout }: ProjectFolder, state: StateStore, scope: Scope): Promise<Analysis> {
  const { auditEnrichment } = await import('./audit.ts');
  const limits = { timeLimitMs: Math.min(MAX_AUDIT_MS, leftMs(scope)), boundary, checkout };
  const { text, modules, warnings } = await auditEnrichment(dir, state, limits);
  return { appendices: [text], modules, warnings };
}

function leftMs({ deadline }: Scope): number {
  return deadline.signal.aborted ? 0 : deadline.remainingMs();
}

function section(heading: string, lines: string[]): string {
  return [`${heading}:`, ...lines.map((line) => `  ${line}`)].join('\n');
}
