import { cut, type Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { explain } from '../../runner/fault.ts';
import type { Step, TestOutcome, Verdicts } from '../../runner/verdict/verdicts.ts';
import type { Settings } from '../task/settings.ts';
import type { Agent, Module } from './agent.ts';
import type { Analysis } from './analysis.ts';
import { reportAgentOf } from './identity.ts';

const MAX_REPORT_BYTES = 256_000;
const MAX_APPENDIX_BYTES = 32_000;

/** Adds the full report and the audit's modules to the agent that `report_agent` names, or else to the first test's. */
export function withFullReport(
  agents: readonly Agent[],
  { verdicts, analysis, redactor }: { verdicts: Verdicts; analysis: Analysis; redactor: Redactor },
  { full_report, report_agent }: Pick<Settings, 'full_report' | 'report_agent'>,
): Agent[] {
  const id = report_agent ? reportAgentOf(report_agent, redactor) : agents[0];
  const holder = agents.find(({ name }) => name === id?.name);
  // On a fault a test's agent gets its Runner status and nothing else. Any other has none, and its report must tell.
  if (!id || (holder && verdicts.tests.length === 0)) return [...agents];

  const report = (data: string): Module => ({
    name: 'Full report',
    type: 'async_string',
    data,
    marker: 'pw:full_report',
  });
  const added = [...(full_report ? [report(fullReport(verdicts, analysis.appendices))] : []), ...analysis.modules];
  // A new agent goes last, because Pandora stops at a disabled one, and this one may be anybody's.
  const all = holder || added.length === 0 ? agents : [...agents, { ...id, modules: [] }];
  return all.map((agent) => (agent.name === id.name ? { ...agent, modules: [...agent.modules, ...added] } : agent));
}

/** The text of the `Full report` module. `appendices` follow the tests, and survive when those are cut. */
function fullReport(run: Verdicts, appendices: readonly string[]): string {
  const ending = appendices.map((appendix) => `\n\n${cut(appendix, MAX_APPENDIX_BYTES)}`).join('');
  const room = MAX_REPORT_BYTES - Buffer.byteLength(ending);
  // Each test's output gets a share, so that one that prints a lot cannot push the others out.
  const outputBytes = Math.max(200, Math.floor(room / 2 / Math.max(1, run.tests.length)));
  const sections = [
    `Playwright ${run.versions.playwright ?? 'unknown'}, Node ${run.versions.node ?? 'unknown'}`,
    ...(run.fault ? [`FAULT: ${explain(run.fault)}`] : []),
    ...run.tests.map((test) => testSection(test, outputBytes)),
    ...run.unmeasured.map(({ title }) => `NOT MEASURED  ${title}`),
  ];
  return cut(sections.join('\n\n'), room) + ending;
}

function testSection(test: TestOutcome, outputBytes: number): string {
  const facts = [
    test.seconds !== undefined && `${test.seconds} s`,
    test.attempts > 1 && `${test.attempts} attempts`,
  ].filter(Boolean);
  return [
    `${test.verdict.toUpperCase().replace('-', ' ')}  ${test.title}${facts.length > 0 ? `  (${facts.join(', ')})` : ''}`,
    ...block(test.verdict === 'skipped' ? 'Reason' : 'Error', test.error?.split('\n') ?? []),
    ...block('Steps', test.steps.map(stepLine)),
    ...block(
      'Annotations',
      test.annotations.map(({ type, description }) => (description ? `${type}: ${description}` : type)),
    ),
    ...block(
      'Attachments',
      test.attachments.map(({ name, contentType }) => `${name} (${contentType})`),
    ),
    ...block('Output', test.output.trim() ? cut(test.output.trimEnd(), outputBytes).split('\n') : []),
  ].join('\n');
}

function stepLine({ depth, status, name, seconds }: Step): string {
  return `${'  '.repeat(Math.min(depth, 10))}[${status}] ${name}${status === 'skipped' ? '' : `  ${seconds} s`}`;
}

function block(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`  ${heading}:`, ...lines.map((line) => `    ${line}`)] : [];
}
