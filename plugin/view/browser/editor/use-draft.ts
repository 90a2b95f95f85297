import { useEffect, useState } from 'preact/hooks';
import { hrefOf } from '../address.ts';
import type { Refusal } from '../api.ts';
import { type Draft, editorApi, type OpenedTask, type Origin } from './api.ts';
import { draftOf, isSame, rebased } from './drafts.ts';
import type { Comparison } from './versions.tsx';

export interface DraftControls {
  /** For a copy it has no task, since the copy is not one yet. */
  opened: OpenedTask;
  origin: Origin;
  draft: Draft;
  isChanged: boolean;
  isSaving: boolean;
  savedAt?: number;
  error?: string;
  comparison?: Comparison;
  /** Its `values` are added to the draft's. */
  edit(change: Partial<Draft>): void;
  save(draft: Draft): Promise<void>;
  /** Reads the task's state anew. */
  refresh(): void;
  show(change: Pick<DraftControls, 'error' | 'comparison'>): void;
}

type State = Pick<DraftControls, 'opened' | 'origin' | 'draft' | 'isSaving' | 'savedAt' | 'error' | 'comparison'>;

const CONFLICT = 409;
const KEEP_ALIVE_MS = 120_000;

function stateOf(opened: OpenedTask, isCopy = false): State {
  const [draft, origin] = [
    draftOf(opened),
    { task: opened.task?.id ?? ('' as const), revision: opened.revision, isCopy },
  ];
  const copy = { opened: { ...opened, task: null }, draft: { ...draft, name: `${draft.name} copy` } };
  return { opened, origin, draft, isSaving: false, ...(isCopy && copy) };
}

export function useDraft(first: OpenedTask, isCopy: boolean): DraftControls {
  const [state, setState] = useState(() => stateOf(first, isCopy));
  const { opened, origin, draft } = state;
  const update = (change: Partial<State>): void => setState((last) => ({ ...last, ...change }));

  const isChanged = !isSame(draft, draftOf(opened));
  useEffect(() => {
    const ask = (event: Event): void => void (isChanged && event.preventDefault());
    addEventListener('beforeunload', ask);
    return () => removeEventListener('beforeunload', ask);
  }, [isChanged]);

  // Typing makes no request, and an idle logout would cost the draft.
  useEffect(() => void editorApi.tasks().catch(() => {}), [Math.floor(Date.now() / KEEP_ALIVE_MS)]);

  /** Takes in a stored task, and keeps what has been typed since `base`. */
  const adopt = (stored: OpenedTask, base: Draft, more: Partial<State>): void =>
    setState((last) => ({ ...stateOf(stored), draft: rebased(last.draft, base, draftOf(stored)), ...more }));

  const save = async (sent: Draft): Promise<void> => {
    if (state.isSaving) return;
    update({ draft: sent, isSaving: true, error: undefined, savedAt: undefined });
    try {
      const saved = await editorApi.save(sent, origin);
      history.replaceState({}, '', hrefOf({ edit: String(saved.task?.id) }));
      adopt(saved, sent, { savedAt: saved.savedAt });
    } catch (thrown) {
      const { message, status } = thrown as Refusal;
      update({ isSaving: false, error: `Nothing was saved. ${message}` });
      const theirs = status === CONFLICT && (await editorApi.open(origin.task).catch(() => undefined));
      if (!theirs) return;
      const error = `Nothing was saved. ${message} The draft now has what only they changed. Check the differences, and save again.`;
      adopt(theirs, draftOf(opened), { error, comparison: { ...draftOf(theirs), title: 'what they saved' } });
    }
  };
  const refresh = async (): Promise<void> => {
    const listed = await editorApi.tasks().catch((thrown: Error) => update({ error: thrown.message }));
    if (!listed) return;
    const { state, paused = false } = listed.tasks.find(({ id }) => id === origin.task) ?? {};
    if (!state) return location.assign(hrefOf({ tasks: 'all' }));
    // The rest stays as it was opened, since that is what the draft is compared with.
    setState((last) => ({
      ...last,
      opened: { ...last.opened, task: last.opened.task && { ...last.opened.task, state, paused } },
    }));
  };
  const edit = (change: Partial<Draft>): void =>
    setState((last) => ({
      ...last,
      draft: { ...last.draft, ...change, values: { ...last.draft.values, ...change.values } },
    }));
  return { ...state, isChanged, edit, save, refresh, show: update };
}
