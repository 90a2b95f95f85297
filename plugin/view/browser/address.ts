/** All of the page's state is in its address, beside the console's own parameters, so any state can be shared. */
import { useEffect, useState } from 'preact/hooks';
import { VIEW_ADDRESS } from '../formats/addresses.ts';
import { setup } from './setup.ts';

/** People paste these into tickets, so their names must last. */
const KEYS = [
  'agent',
  'run',
  'range',
  'task',
  'q',
  'group',
  'state',
  'tag',
  'runs',
  'p',
  'ip',
  'report',
  'target',
  'maintenance',
  'edit',
  'copy',
  'tasks',
] as const;

export type Address = Partial<Record<(typeof KEYS)[number], string>>;

const CHANGED = 'popstate';
const PLACE = 'playwright-transactions-place';

/** The overview as it was left. */
interface OverviewPosition {
  address: Address;
  scrollY: number;
}

export function currentAddress(): Address {
  const query = new URLSearchParams(location.search);
  if (history.state?.followsLatest) query.delete('run');
  return Object.fromEntries(KEYS.map((key) => [key, query.get(key)?.trim() || undefined]));
}

/** Always on the package's own address, which works whether or not the page is in the menu. */
export function hrefOf(address: Address): string {
  const query = new URLSearchParams();
  for (const key of KEYS) {
    const value = address[key] || (key === 'agent' && !address.edit && setup.agent);
    if (value) query.set(key, value);
  }
  return [VIEW_ADDRESS, query.toString()].filter(Boolean).join('&');
}

export function go(address: Address, how: 'pushState' | 'replaceState' = 'pushState'): void {
  const left = currentAddress();
  if (address.agent && !left.agent && !left.report && !setup.agent) {
    sessionStorage.setItem(PLACE, JSON.stringify({ address: left, scrollY } satisfies OverviewPosition));
  }
  history[how](null, '', hrefOf(address));
  dispatchEvent(new Event(CHANGED));
}

/** Puts the run on screen into the address, for whoever copies it, while this tab goes on following the latest. */
export function showRun(at: number | undefined): void {
  history.replaceState({ followsLatest: true }, '', hrefOf({ ...currentAddress(), run: at?.toString() }));
}

function lastPlace(): OverviewPosition {
  return JSON.parse(sessionStorage.getItem(PLACE) ?? '{"address":{},"scrollY":0}');
}

export function lastOverview(): Address {
  return lastPlace().address;
}

/** Scrolls the overview to where it was left, once, if it shows what it showed then. */
export function restorePlace(): void {
  const { address, scrollY } = lastPlace();
  if (scrollY === 0 || hrefOf(address) !== hrefOf(currentAddress())) return;
  scrollTo(0, scrollY);
  sessionStorage.setItem(PLACE, JSON.stringify({ address, scrollY: 0 } satisfies OverviewPosition));
}

export function useAddress(): Address {
  const [address, setAddress] = useState(currentAddress);
  useEffect(() => {
    const update = (): void => setAddress(currentAddress());
    history.replaceState(history.state, '', history.state ? location.href : hrefOf(currentAddress()));
    addEventListener(CHANGED, update);
    return () => removeEventListener(CHANGED, update);
  }, []);
  return address;
}
