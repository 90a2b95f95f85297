import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Failure } from '../parts/states.tsx';
import { setup } from '../setup.ts';
import type { CodeEditor, CodeEditorOptions } from './code/code-editor.ts';

interface Props extends Omit<CodeEditorOptions, 'dark'> {
  failedLines: readonly number[];
  comparedWith?: string;
}

/** Undefined until its script has loaded. */
export function codeEditorClass(): typeof CodeEditor | undefined {
  return (globalThis as { PlaywrightCodeEditor?: typeof CodeEditor }).PlaywrightCodeEditor;
}

export function CodeField(props: Props): JSX.Element {
  const { text, failedLines, comparedWith } = props;
  const parent = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const [editor, setEditor] = useState<CodeEditor>();
  const [failed, setFailed] = useState(false);

  const mount = (): void => {
    const Editor = codeEditorClass();
    if (!Editor || !parent.current) return;
    const onChange = (typed: string): void => latest.current.onChange(typed);
    const onTry = (): void => latest.current.onTry();
    setEditor(new Editor(parent.current, { text: latest.current.text, dark: setup.dark, onChange, onTry }));
  };
  const load = (): void => {
    setFailed(false);
    const script = { src: setup.codeEditor, onload: mount, onerror: () => setFailed(true) };
    document.head.append(Object.assign(document.createElement('script'), script));
  };
  useEffect(() => (codeEditorClass() ? mount() : load()), []);
  useEffect(() => () => editor?.destroy(), [editor]);
  // At once, since by the next frame more may have been typed.
  useLayoutEffect(() => editor?.setText(text), [editor, text]);
  useLayoutEffect(() => editor?.markFailed(failedLines), [editor, failedLines.join()]);
  useEffect(() => editor?.compareWith(comparedWith), [editor, comparedWith]);

  return (
    <>
      {failed && <Failure error="The code editor did not load." retry={load} />}
      {!editor && !failed && <p class="empty">Loading the code editor…</p>}
      <div class="code" ref={parent} />
    </>
  );
}
