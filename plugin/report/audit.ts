import { audit } from '../../runner/analysis/audit/audit.ts';
import { counted } from '../../runner/analysis/audit/axes/axis.ts';
import { fingerprintOf } from '../../runner/analysis/audit/fingerprint.ts';
import { Workspace } from '../../runner/analysis/audit/inventory/workspace.ts';
import { type Audit, type AuditRefusal, AXIS_TITLES, type Axis } from '../../runner/analysis/audit/result.ts';
import { waitFindingsOf } from '../../runner/analysis/audit/single-file.ts';
import { TimeLimit } from '../../runner/analysis/discover/time-limit.ts';
import { explain, Fault, messageOf } from '../../runner/fault.ts';
import type { Checkout } from '../../runner/source/source.ts';
import { listOf, objectWith, TEXT } from '../schema.ts';
import type { RecordFormat, StateStore } from '../state/store.ts';
import { VERSION } from '../version.ts';
import type { Module } from './agent.ts';
import { md5 } from './identity.ts';

/** What the audit adds to a monitoring run. The text quotes names from the project, and is not yet cleaned. */
export interface AuditEnrichment {
  text: string;
  modules: Module[];
  warnings: string[];
}

export interface AuditLimits {
  /** The audit holds the event loop for up to this long, so start it when no test is running. */
  timeLimitMs: number;
  /** Nothing above this folder is read, not even to find the repository's root. */
  boundary?: string;
  /** Its files are new in each run, so its commit says whether they have changed. */
  checkout?: Checkout;
}

interface CachedAudit extends AuditEnrichment {
  fingerprint: string;
}

const CACHE: RecordFormat<CachedAudit> = {
  folder: 'audits',
  version: 1,
  schema: objectWith({ fingerprint: TEXT, text: TEXT, modules: listOf({ type: 'object' }), warnings: listOf(TEXT) }),
};

const MAX_HINTS = 20;
/** A syntax tree takes some 40 times the size of its source. */
const MAX_HINTED_LENGTH = 500_000;
const HINTS_TIME_LIMIT_MS = 2000;
const MAX_NOTES = 10;
const MAX_DESCRIPTION_LENGTH = 500;

/** The sleeps and other shaky waits of a pasted test, a line each. A file that cannot be read has none. */
export function waitHints(source: string): string[] {
  if (source.length > MAX_HINTED_LENGTH) return [];
  try {
    const findings = new TimeLimit(HINTS_TIME_LIMIT_MS).run(() => waitFindingsOf(source)) ?? [];
    const hints = findings.slice(0, MAX_HINTS).map(({ line, message, fix }) => `Line ${line}: ${message} ${fix}`);
    return findings.length > MAX_HINTS ? [...hints, `And ${findings.length - MAX_HINTS} more.`] : hints;
  } catch {
    return [];
  }
}

/** Audits a project, or repeats the last audit while its files are unchanged. Whatever goes wrong is a warning. */
export async function auditEnrichment(dir: string, state: StateStore, limits: AuditLimits): Promise<AuditEnrichment> {
  const endsAt = performance.now() + limits.timeLimitMs;
  const inTime = <T>(work: (leftMs: number) => T): T => {
    const leftMs = Math.floor(endsAt - performance.now());
    const result = leftMs > 0 ? new TimeLimit(leftMs).run(() => work(leftMs)) : undefined;
    if (result !== undefined) return result;
    throw new Fault('deadline', `It did not end within ${Math.max(0, Math.round(limits.timeLimitMs)) / 1000} s.`, {
      remedy: `Run it by hand: pandora_playwright audit ${dir}`,
    });
  };
  try {
    const workspace = inTime(() => new Workspace(dir, limits.boundary));
    const { checkout } = limits;
    const key = checkout ? md5(workspace.dir.replace(checkout.root, checkout.origin)) : workspace.dir;
    const fingerprint = `${VERSION} ${checkout?.commit ?? inTime(() => fingerprintOf(workspace))}`;
    const cached = await state.read(CACHE, key);
    if (cached?.fingerprint === fingerprint)
      return { text: cached.text, modules: cached.modules, warnings: cached.warnings };
    const result = inTime((leftMs) =>
      audit(workspace, { framework: 'playwright', gitTimeLimitMs: Math.ceil(leftMs / 2) }),
    );
    const enrichment = enrichmentOf(result);
    await state.write(CACHE, key, { ...enrichment, fingerprint });
    return enrichment;
  } catch (thrown) {
    return skipped(thrown instanceof Fault ? explain(thrown) : messageOf(thrown));
  }
}

function enrichmentOf(result: Audit | AuditRefusal): AuditEnrichment {
  if ('refused' in result) return skipped(result.message);
  const { testFiles, pageObjects, fixtures, helpers } = result.inventory;
  const lines = [
    `Architecture audit: test files ${testFiles}, page objects ${pageObjects}, fixtures ${fixtures}, helpers ${helpers}`,
    ...result.axes.map((axis) => `${axis.id} ${AXIS_TITLES[axis.id]}: ${axis.verdict}, ${summaryOf(axis)}`),
    ...result.notes.slice(0, MAX_NOTES).map((note) => `Note: ${note}`),
  ];
  return { text: lines.join('\n'), modules: result.axes.map(moduleOf), warnings: [] };
}

/** A string module without thresholds stays NORMAL: debt is for a team's backlog, and must page nobody. */
function moduleOf(axis: Axis): Module {
  return {
    name: `Audit ${axis.id} ${AXIS_TITLES[axis.id]}`,
    type: 'generic_data_string',
    data: axis.verdict,
    marker: `pw:audit:${axis.id}`,
    description: summaryOf(axis),
  };
}

function summaryOf({ score, findings }: Axis): string {
  const [top] = counted(findings);
  const summary = top ? `${score}. ${top.file}:${top.line}: ${top.message} ${top.fix}` : `${score}.`;
  return [...summary].slice(0, MAX_DESCRIPTION_LENGTH).join('');
}

function skipped(reason: string): AuditEnrichment {
  return { text: '', modules: [], warnings: [`The architecture audit was skipped. ${reason}`] };
}
