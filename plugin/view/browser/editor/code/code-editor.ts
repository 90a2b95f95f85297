/** A script of its own, which only the editor's screen loads: CodeMirror and the parser outweigh the rest of the page. */
import { javascript } from '@codemirror/lang-javascript';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, linter, lintGutter } from '@codemirror/lint';
import { unifiedMergeView } from '@codemirror/merge';
import { Compartment, EditorState, Prec } from '@codemirror/state';
import { Decoration, EditorView, keymap } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import { mistakesIn, withLocator } from './syntax.ts';

export interface CodeEditorOptions {
  text: string;
  dark: boolean;
  onChange(text: string): void;
  onTry(): void;
}

const HIGHLIGHTS = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--fault-text)' },
  { tag: [tags.string, tags.special(tags.string)], color: 'var(--up-text)' },
  { tag: [tags.number, tags.bool, tags.null, tags.regexp], color: 'var(--flaky-text)' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: 'var(--call-text)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);

const LINT_DELAY_MS = 400;

export class CodeEditor {
  static readonly withLocator: typeof withLocator = withLocator;
  readonly #view: EditorView;
  readonly #failure = new Compartment();
  readonly #comparison = new Compartment();

  constructor(parent: HTMLElement, { text, dark, onChange, onTry }: CodeEditorOptions) {
    const tryIt = (): boolean => {
      onTry();
      return true;
    };
    const extensions = [
      basicSetup,
      javascript({ typescript: true }),
      syntaxHighlighting(HIGHLIGHTS),
      linter(diagnostics, { delay: LINT_DELAY_MS }),
      lintGutter(),
      Prec.high(keymap.of([{ key: 'Mod-Enter', run: tryIt }])),
      EditorView.darkTheme.of(dark),
      EditorView.contentAttributes.of({ 'aria-label': 'Test' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
      this.#failure.of([]),
      this.#comparison.of([]),
    ];
    const root = parent.getRootNode() as ShadowRoot;
    this.#view = new EditorView({ parent, root, state: EditorState.create({ doc: text, extensions }) });
  }

  /** One step of the undo history. */
  setText(text: string): void {
    const { doc } = this.#view.state;
    if (text !== doc.toString()) this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }

  markFailed(lines: readonly number[]): void {
    const { doc } = this.#view.state;
    const starts = lines.filter((line) => line <= doc.lines).map((line) => doc.line(line).from);
    const marks = starts.map((from) => Decoration.line({ class: 'failed-line' }).range(from));
    const effects = [this.#failure.reconfigure(EditorView.decorations.of(Decoration.set(marks, true)))];
    this.#view.dispatch({ effects: [...effects, ...starts.slice(0, 1).map((at) => EditorView.scrollIntoView(at))] });
  }

  /** Shows how the text differs from `original`, or stops that. */
  compareWith(original: string | undefined): void {
    // The comparison keeps its first original for as long as it is on.
    this.#view.dispatch({ effects: this.#comparison.reconfigure([]) });
    if (original === undefined) return;
    this.#view.dispatch({
      effects: this.#comparison.reconfigure(unifiedMergeView({ original, mergeControls: false })),
    });
  }

  destroy(): void {
    this.#view.destroy();
  }
}

function diagnostics({ state }: EditorView): Diagnostic[] {
  return mistakesIn(state.doc.toString()).map(({ at, message }) => {
    const { from, to } = state.wordAt(at) ?? { from: at, to: Math.min(at + 1, state.doc.length) };
    return { from, to, message, severity: 'error' };
  });
}

Object.assign(globalThis, { PlaywrightCodeEditor: CodeEditor });
