import { existsSync, readFileSync, realpathSync, type Stats } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import ignore from 'ignore';
import { codeOrMessage, Fault } from '../../runner/fault.ts';
import { EVIDENCE_MARK } from '../../runner/source/source.ts';

export interface Watched {
  files: readonly string[];
  folders: readonly string[];
  /** What the run itself writes. */
  ours: readonly string[];
}

/** One save is often several writes and renames, so changes are told together once none has come for this long. */
const QUIET_MS = 100;
const LONGEST_WAIT_MS = 500;

const NEVER_WATCHED = ['node_modules', '.git', '*.log'];

/** Tells of each save from the moment it resolves until it is disposed of. */
export async function watchChanges(
  { files, folders, ours }: Watched,
  onChange: (paths: string[]) => void,
  onFault: (fault: Fault) => void,
): Promise<AsyncDisposable> {
  const { watch } = await import('chokidar');
  const batch = batchOf(onChange);
  const options = { ignoreInitial: true, ignorePermissionErrors: true, followSymlinks: false, atomic: false };
  const watchers = [
    ...[...new Set(files.flatMap((path) => [resolve(path), realPath(path)]))].map((file) =>
      watch(file, options).on('all', (_, path) => batch.add(path)),
    ),
    ...folders.map((folder) => {
      // The folder itself may be a link. What changes in it is still told under the name that the caller knows.
      const real = realPath(folder);
      const named = (path: string): string => resolve(folder, relative(real, path));
      const isLeftOut = leftOutOf(resolve(folder), ours);
      const ignored = (path: string, stats?: Stats): boolean => !!stats && isLeftOut(named(path), stats.isDirectory());
      return watch(real, { ...options, ignored }).on('all', (_, path) => batch.add(named(path)));
    }),
  ];
  for (const watcher of watchers) watcher.on('error', (cause) => onFault(unwatchable(cause)));
  await Promise.all(watchers.map((watcher) => new Promise<void>((ready) => watcher.once('ready', ready))));
  return {
    [Symbol.asyncDispose]: async () => {
      batch.drop();
      await Promise.all(watchers.map((watcher) => watcher.close()));
    },
  };
}

/** Backups, locks and swap files, which change while nothing is saved. 4913 is Vim's test of a folder. */
export function isEditorFile(path: string): boolean {
  return /~$|^\.#|^#.*#$|\.sw[a-px]$|\.kate-swp$|^4913$|^\.DS_Store$/.test(basename(path));
}

function batchOf(tell: (paths: string[]) => void): { add(path: string): void; drop(): void } {
  const pending = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let dueAtMs = 0;
  const flush = (): void => {
    // Files that exist come first, ahead of the name that an editor wrote to before its rename.
    const paths = new Set([...[...pending].filter((path) => existsSync(path)), ...pending]);
    pending.clear();
    tell([...paths]);
  };
  return {
    add: (path) => {
      if (pending.size === 0) dueAtMs = performance.now() + LONGEST_WAIT_MS;
      pending.add(path);
      clearTimeout(timer);
      timer = setTimeout(flush, Math.max(0, Math.min(QUIET_MS, dueAtMs - performance.now())));
    },
    drop: () => clearTimeout(timer),
  };
}

/** An application that runs from the same folder writes to what its .gitignore names, and must not cause reruns. */
function leftOutOf(root: string, ours: readonly string[]): (path: string, isFolder: boolean) => boolean {
  const gitIgnore = join(root, '.gitignore');
  const rules = ignore({ allowRelativePaths: true })
    .add(existsSync(gitIgnore) ? readFileSync(gitIgnore, 'utf8') : '')
    .add(['!.env', '!.env.*', ...NEVER_WATCHED]);
  return (path, isFolder) =>
    path !== root &&
    (ours.some((own) => resolve(own) === path) ||
      isEditorFile(path) ||
      rules.ignores(relative(root, path) + (isFolder ? '/' : '')) ||
      (isFolder && existsSync(join(path, EVIDENCE_MARK))));
}

function unwatchable(cause: unknown): Fault {
  const { path = 'A folder' } = cause as NodeJS.ErrnoException;
  return new Fault('task', `${path} cannot be watched (${codeOrMessage(cause)}).`, {
    remedy: 'Name a smaller folder, or raise fs.inotify.max_user_watches.',
    cause,
  });
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}
