import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Labelled } from './controls.tsx';
import { webAddress } from './first-test.ts';

interface Props {
  fromProject: boolean;
  onSource(fromProject: boolean): void;
  /** Given for a new task only. */
  onAddress?(url: URL): void;
  isBusy: boolean;
  /** The code editor, or the project's settings. */
  children: ComponentChildren;
}

export function TestSource({ fromProject, onSource, onAddress, isBusy, children }: Props): JSX.Element {
  const [typed, setTyped] = useState('');
  const [problem, setProblem] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    const url = webAddress(typed);
    const login = url?.password && 'Leave the login out of the address, and give it to the test as a secret.';
    setProblem(login || (url ? '' : 'Give the address of a web page, such as https://shop.example.com.'));
    if (url && !login) onAddress?.(url);
  };
  return (
    <section class="card source" aria-label="Source">
      <header>
        <h2>Test</h2>
        <div class="task-actions">
          {[false, true].map((project) => (
            <label key={project}>
              <input type="radio" name="source" checked={project === fromProject} onChange={() => onSource(project)} />
              {project ? 'From git or a folder' : 'Written here'}
            </label>
          ))}
        </div>
      </header>
      {onAddress && !fromProject && (
        <form class="address" onSubmit={submit}>
          <Labelled
            label="Address"
            tip="The page is visited, and a test that checks what it shows replaces the one below."
          >
            {(attributes) => (
              <div>
                <input
                  {...attributes}
                  value={typed}
                  placeholder="https://"
                  onInput={(event) => setTyped(event.currentTarget.value)}
                />
                <button type="submit" aria-disabled={isBusy}>
                  Write a first test
                </button>
              </div>
            )}
          </Labelled>
          {problem && <strong role="alert">{problem}</strong>}
        </form>
      )}
      {children}
    </section>
  );
}
