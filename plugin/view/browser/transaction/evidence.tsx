import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { fileUrl } from '../api.ts';
import { moment } from '../format.ts';
import type { TransactionInRange } from '../model/in-range.ts';
import type { Run } from '../model/run.ts';

interface Props {
  transaction: Pick<TransactionInRange, 'agent' | 'mayManage'>;
  run: Run;
}

const LINKS = [
  { kind: 'video', label: 'Video', hint: 'Plays in a new tab' },
  { kind: 'trace', label: 'Trace', hint: 'Open it with: npx playwright show-trace trace.zip' },
  { kind: 'error-context', label: 'Page as text', hint: "The error, the page's outline and the test's source" },
] as const;

/** A run without a record does not say whether it had one. */
export function mayHaveScreenshot({ screenshot, files, rebuilt, verdict }: Run): boolean {
  return Boolean(screenshot || files?.includes('screenshot') || (rebuilt && verdict === 'failed'));
}

export function Screenshot({ transaction, run, lastGood }: Props & { lastGood?: true }): JSX.Element {
  const [missing, setMissing] = useState(!mayHaveScreenshot(run));
  if (missing) return <div class="screenshot none">No screenshot is kept</div>;
  const url = fileUrl(transaction.agent.name, run.at, lastGood ? 'last-good' : 'screenshot');
  const alt = lastGood ? 'The same step in the last good run' : `The page as it failed, ${moment(run.at)}`;
  return (
    <a class="screenshot" href={url} target="_blank" rel="noopener" title="Open at full size">
      <img src={url} alt={alt} loading="lazy" onError={() => setMissing(true)} />
    </a>
  );
}

export function EvidenceLinks({ transaction, run, children }: Props & { children?: ComponentChildren }): JSX.Element {
  const kept = LINKS.filter(({ kind }) => run.files?.includes(kind));
  return (
    <p class="evidence">
      {kept.length > 0 && !transaction.mayManage && (
        <span class="muted">Trace and video: for those who may manage it.</span>
      )}
      {(transaction.mayManage ? kept : []).map(({ kind, label, hint }) => (
        <a
          key={kind}
          class="button small"
          href={fileUrl(transaction.agent.name, run.at, kind)}
          title={hint}
          {...(kind === 'trace' ? { download: 'trace.zip' } : { target: '_blank' })}
        >
          {label}
        </a>
      ))}
      {children}
    </p>
  );
}
