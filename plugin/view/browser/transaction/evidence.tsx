import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { fileUrl } from '../api.ts';
import { moment } from '../format.ts';
import type { Run } from '../model/run.ts';
import type { Story } from '../model/story.ts';
import { isOutdated } from '../model/transaction.ts';
import { RunView } from '../run/run-view.tsx';

interface Props {
  story: Pick<Story, 'agent' | 'mayManage'>;
  run: Run;
}

const LINKS = [
  { kind: 'video', label: 'Video', hint: 'Plays in a new tab' },
  { kind: 'trace', label: 'Trace', hint: 'Open it with: npx playwright show-trace trace.zip' },
  { kind: 'error-context', label: 'Page as text', hint: "The error, the page's outline and the test's source" },
] as const;

export function KeptRun({ story, run }: { story: Story; run: Run }): JSX.Element {
  return (
    <RunView
      run={run}
      now={story.now}
      usualTimes={story.steps}
      faded={run.at === story.latest?.at && isOutdated(story)}
      screenshot={mayHaveScreenshot(run) && <Screenshot key={run.at} story={story} run={run} />}
    >
      <EvidenceLinks story={story} run={run} />
    </RunView>
  );
}

/** A run without a record does not say whether it had one. */
export function mayHaveScreenshot({ screenshot, files, rebuilt, verdict }: Run): boolean {
  return Boolean(screenshot || files?.includes('screenshot') || (rebuilt && verdict === 'failed'));
}

export function Screenshot({ story, run }: Props): JSX.Element {
  const [missing, setMissing] = useState(!mayHaveScreenshot(run));
  if (missing) return <div class="screenshot none">No screenshot is kept</div>;
  const url = fileUrl(story.agent.name, run.at, 'screenshot');
  return (
    <a class="screenshot" href={url} target="_blank" rel="noopener" title="Open at full size">
      <img src={url} alt={`The page as it failed, ${moment(run.at)}`} loading="lazy" onError={() => setMissing(true)} />
    </a>
  );
}

export function EvidenceLinks({ story, run }: Props): JSX.Element | null {
  const kept = LINKS.filter(({ kind }) => run.files?.includes(kind));
  if (kept.length === 0) return null;
  if (!story.mayManage) return <p class="evidence muted">Trace and video: for those who may manage it.</p>;
  return (
    <p class="evidence">
      {kept.map(({ kind, label, hint }) => (
        <a
          key={kind}
          class="button small"
          href={fileUrl(story.agent.name, run.at, kind)}
          title={hint}
          {...(kind === 'trace' ? { download: 'trace.zip' } : { target: '_blank' })}
        >
          {label}
        </a>
      ))}
    </p>
  );
}
