import type { JSX } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { useAddress } from './address.ts';
import { ManagePage } from './editor/editor-page.tsx';
import { Overview } from './overview/overview.tsx';
import { Failure } from './parts/states.tsx';
import { ReportPage } from './report/report-page.tsx';
import { setup } from './setup.ts';
import { TransactionPage } from './transaction/transaction-page.tsx';

export function App(): JSX.Element {
  const address = useAddress();
  const [crash, retry] = useErrorBoundary();
  if (crash) return <Failure error={`This page could not be drawn (${crash}). Report it as a bug.`} retry={retry} />;

  if (address.edit || address.tasks) return <ManagePage address={address} />;
  const agent = setup.agent ?? address.agent;
  if (!agent && address.report) return <ReportPage address={address} />;
  return agent ? <TransactionPage key={agent} name={agent} address={address} /> : <Overview address={address} />;
}
