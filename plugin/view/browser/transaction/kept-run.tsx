import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { KEPT_DAYS } from '../../formats/kept-runs.ts';
import { type KeptLog, RUN_DETAILS_VERSION } from '../../formats/run-details.ts';
import { api, saveFile } from '../api.ts';
import { moment } from '../format.ts';
import type { SectionProps } from '../model/in-range.ts';
import { harOf } from '../model/requests.ts';
import { type Run, stateOf } from '../model/run.ts';
import { isOutdated } from '../model/transaction.ts';
import { Link } from '../parts/link.tsx';
import { RunView } from '../run/run-view.tsx';
import { EvidenceLinks, mayHaveScreenshot, Screenshot } from './evidence.tsx';

interface Props extends SectionProps {
  run: Run;
  /** Called once the transaction's files have been deleted. */
  onDeleted(): void;
}

/** A run with what the store has kept of it. Give it the run's time as its key. */
export function KeptRun({ transaction, run, address, onDeleted }: Props): JSX.Element {
  const { name } = transaction.agent;
  const loaded = useOnce(run.files?.includes('details') === true, () => api.runDetails(name, run.at));
  const details = loaded.answer?.v === RUN_DETAILS_VERSION ? loaded.answer : undefined;
  const [refusal, setRefusal] = useState<string>();
  const deleteFiles = (): void => {
    const question = `Delete the pictures, requests and traces of every kept run of “${transaction.title}”?`;
    if (confirm(question)) api.deleteFiles(name).then(onDeleted, (error: Error) => setRefusal(error.message));
  };
  return (
    <RunView
      run={run}
      details={details}
      now={transaction.now}
      usualTimes={transaction.steps}
      faded={run.at === transaction.latest?.at && isOutdated(transaction)}
      screenshot={mayHaveScreenshot(run) && <Screenshot transaction={transaction} run={run} />}
      lastGood={run.files?.includes('last-good') && <Screenshot transaction={transaction} run={run} lastGood />}
    >
      <EvidenceLinks transaction={transaction} run={run}>
        {details?.traceAt && transaction.mayManage && <span class="muted">recorded {moment(details.traceAt)}</span>}
        {details?.log && details.log.requests.length > 0 && <HarButton run={run} log={details.log} />}
        {run.files && transaction.mayManage && (
          <button type="button" class="small delete" onClick={deleteFiles}>
            Delete kept files
          </button>
        )}
      </EvidenceLinks>
      {(refusal ?? loaded.error) && (
        <p class="absent" role="alert">
          {refusal ?? `The run's requests could not be loaded. ${loaded.error}`}
        </p>
      )}
      {!run.files && !run.rebuilt && stateOf(run) !== 'unmeasured' && (
        <Absence transaction={transaction} run={run} address={address} />
      )}
    </RunView>
  );
}

function HarButton({ run, log }: { run: Run; log: KeptLog }): JSX.Element {
  const save = (): void => saveFile(`requests-${run.at}.har`, 'application/json', JSON.stringify(harOf(run, log)));
  return (
    <button type="button" class="small" onClick={save}>
      Requests as HAR
    </button>
  );
}

/** Says where a run's files went. */
function Absence({ transaction, run, address }: Omit<Props, 'onDeleted'>): JSX.Element | null {
  const { answer: trouble } = useOnce(true, () => api.storeTrouble(transaction.agent.name));
  if (trouble === undefined) return null;
  const failed = stateOf(run) === 'down';
  const successor = transaction.known.findLast(
    (other) => other.files && other.at > run.at && (failed ? other.since === run.since : stateOf(other) === 'up'),
  );
  const rule = failed
    ? `An incident keeps those of its first and its latest failure, for ${KEPT_DAYS} days or until they are deleted.`
    : 'Of the passes, only the latest few keep theirs.';
  return (
    <p class="absent muted">
      {trouble ?? `This run's files are no longer kept. ${rule}`}{' '}
      {successor && (
        <Link to={{ ...address, run: String(successor.at) }}>
          Open the {failed ? "incident's latest failure" : 'latest pass'}
        </Link>
      )}
    </p>
  );
}

/** For what never changes, and so is asked for only once. */
function useOnce<Answer>(wanted: boolean, load: () => Promise<Answer>): { answer?: Answer; error?: string } {
  const [state, setState] = useState<{ answer?: Answer; error?: string }>({});
  useEffect(() => {
    if (wanted)
      load().then(
        (answer) => setState({ answer }),
        (error: Error) => setState({ error: error.message }),
      );
  }, [wanted]);
  return wanted ? state : {};
}
