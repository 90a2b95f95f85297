import { type JSX, render } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { useAddress } from './address.ts';
import { ManagePage } from './editor/editor-page.tsx';
import { Overview } from './overview/overview.tsx';
import { Failure } from './parts/states.tsx';
import { ReportPage } from './report/report-page.tsx';
import { host, setup } from './setup.ts';
import { TransactionPage } from './transaction/transaction-page.tsx';

/** The build fills these in from styles/. */
declare const VIEW_CSS: string;
declare const CONSOLE_CSS: string;

// The console lays itself out for a desktop, and tells a phone nothing.
document.head.append(
  Object.assign(document.createElement('meta'), { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
  Object.assign(document.createElement('style'), { textContent: CONSOLE_CSS }),
);

// A shadow root keeps out the console's rules for bare elements, many of which are `!important`.
render(
  <div class={setup.dark ? 'view dark' : 'view'}>
    <style>{VIEW_CSS}</style>
    <App />
  </div>,
  host.attachShadow({ mode: 'open' }),
);

function App(): JSX.Element {
  const address = useAddress();
  const [crash, retry] = useErrorBoundary();
  if (crash) return <Failure error={`This page could not be drawn (${crash}). Report it as a bug.`} retry={retry} />;

  if (address.edit || address.tasks) return <ManagePage address={address} />;
  const agent = setup.agent ?? address.agent;
  if (!agent && address.report) return <ReportPage address={address} />;
  return agent ? <TransactionPage key={agent} name={agent} address={address} /> : <Overview address={address} />;
}
