/** `index.html`: a run of a task as one page, drawn by the console's own components. */
import type { JSX } from 'preact';
import { renderToStaticMarkup } from 'preact-render-to-string';
import { explain } from '../../../runner/fault.ts';
import type { Module } from '../../report/agent.ts';
import { testFindings } from '../../report/findings.ts';
import { detailsOf } from '../../report/run-details.ts';
import { ARTIFACT_WORDS, metricsOf, type ShownRun, tallyOf } from '../../report/shown-run.ts';
import { duration } from '../../view/browser/format.ts';
import { CONDITIONS, VERDICTS } from '../../view/browser/model/transaction.ts';
import { Badge } from '../../view/browser/parts/badge.tsx';
import { RunView } from '../../view/browser/run/run-view.tsx';
import parts from '../../view/browser/styles/parts.css?raw';
import run from '../../view/browser/styles/run.css?raw';
import standalone from '../../view/browser/styles/standalone.css?raw';
import theme from '../../view/browser/styles/theme.css?raw';

export const PAGE_FILE = 'index.html';

/** The page runs no script and loads nothing, whatever ends up in it. */
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/** The console says which theme to use. Here the system does. */
const DARK = `@media (prefers-color-scheme: dark) { .view ${/\.view\.dark (\{[^}]*\})/.exec(theme)?.[1]} }`;

/** In a run of more tests, those that passed start folded. */
const MAX_UNFOLDED = 5;

type ShownTest = ShownRun['tests'][number];

/** With `links`, the page is to lie beside the evidence, and links to it. */
export function htmlPage(shown: ShownRun, { links }: { links: boolean }): string {
  const { fault, warnings, versions, generated } = shown;
  const tally = tallyOf(shown).map((count) => count.join(' '));
  const facts = [
    `${generated.toISOString().slice(0, 19).replace('T', ' ')} UTC`,
    shown.browser,
    `${shown.workerMode} worker`,
    versions.playwright && `Playwright ${versions.playwright}`,
  ];
  const urgency = ({ test }: ShownTest): number => Object.keys(CONDITIONS).indexOf(VERDICTS[test.verdict].condition);
  const tests = shown.tests.toSorted((a, b) => urgency(a) - urgency(b));
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>Playwright run: {tally.join(', ') || 'nothing was measured'}</title>
        <style dangerouslySetInnerHTML={{ __html: [theme, DARK, parts, run, standalone].join('\n') }} />
      </head>
      <body class="view">
        <header>
          <h1>{tally.join(', ') || 'Nothing was measured'}</h1>
          <p class="muted">{facts.filter(Boolean).join(' · ')}</p>
        </header>
        {fault && <p class="notice fault">The monitor could not measure. {explain(fault)}</p>}
        {tests.map((one) => (
          <TestCard key={one.agent.name} {...one} at={+generated} links={links} open={tests.length <= MAX_UNFOLDED} />
        ))}
        {shown.unmeasured.map(({ title, agent }) => (
          <div key={agent.name} class="card title">
            <h2>{title}</h2> <Badge condition="fault" label="Not measured" />
          </div>
        ))}
        {warnings.map((warning) => (
          <p key={warning} class="notice flaky">
            {warning}
          </p>
        ))}
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToStaticMarkup(page)}\n`;
}

function TestCard({
  test,
  agent,
  at,
  links,
  open,
}: ShownTest & { at: number; links: boolean; open: boolean }): JSX.Element {
  const caught = test.phases.flatMap(({ name, error }) => (error ? [`${name}: ${error}`] : []));
  const record = { ...testFindings(test, [], []), at, error: test.error ?? caught.join('\n\n') };
  const screenshot = test.screenshot !== undefined && (
    <img class="screenshot" alt="The page when the test failed" src={test.screenshot} />
  );
  return (
    <details class={`card ${VERDICTS[test.verdict].condition}`} open={open || test.verdict !== 'passed'}>
      <summary class="title">
        <h2>{test.title}</h2>
      </summary>
      <RunView run={record} details={detailsOf(test)} screenshot={screenshot}>
        <dl class="readings">{metricsOf(agent).map(reading)}</dl>
        <p class="evidence">
          {(links ? (test.evidence ?? []) : []).map(({ kind, path }) => (
            <a key={path} class="button small" href={path}>
              {ARTIFACT_WORDS[kind]}
            </a>
          ))}
          <span class="muted">Agent {agent.name}</span>
        </p>
      </RunView>
    </details>
  );
}

/** A test's own metric has no unit, and is shown exactly as it was given. */
function reading({ name, data, unit, status, description }: Module): JSX.Element {
  const measured = (amount: number): string =>
    unit === 's'
      ? duration(amount * 1000)
      : `${amount.toLocaleString('en-US')}${name.toLowerCase().includes(unit ?? '') ? '' : ` ${unit}`}`;
  return (
    <div key={name} class={status && (status === 'CRITICAL' ? 'down' : 'flaky')} title={description}>
      <dt>{name}</dt>
      <dd>{unit && typeof data === 'number' ? measured(data) : data}</dd>
    </div>
  );
}
