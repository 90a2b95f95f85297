import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { VIEW_ADDRESS } from '../../formats/addresses.ts';
import { api } from '../api.ts';
import { setup } from '../setup.ts';

export function MenuButton(): JSX.Element | null {
  const [error, setError] = useState('');
  if (setup.inMenu === null) return null;
  // The console draws its menu once for each page, and the menu's own address is gone with the entry.
  const toggle = (): Promise<void> =>
    api.setMenu(!setup.inMenu).then(
      () => location.assign(VIEW_ADDRESS),
      (thrown: Error) => setError(thrown.message),
    );
  return (
    <span class="menu-button">
      {error ? (
        <strong role="alert">{error}</strong>
      ) : (
        <span class="muted">This page {setup.inMenu ? 'is' : 'can be'} in Monitoring › Views.</span>
      )}
      <button type="button" onClick={toggle}>
        {setup.inMenu ? 'Remove from menu' : 'Add to menu'}
      </button>
    </span>
  );
}
