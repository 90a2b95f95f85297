/** The images that hold finished installs. */
import type { ImageInfo } from 'dockerode';
import type { Engine } from '../engine.ts';
import { LABEL } from '../labels.ts';

const REPOSITORY = 'pandora_playwright_install';

/** Enough to switch between branches and back. */
const KEPT_PER_ORIGIN = 3;
/** Bounds what projects that are no longer monitored leave. */
const KEPT_IN_ALL = 30;

export function imageName(key: string): string {
  return `${REPOSITORY}:${key}`;
}

/** Removes all but the newest few, and never `key`'s. One that is in use stays until the next install. */
export async function prune(engine: Engine, key: string, signal: AbortSignal): Promise<void> {
  const images = await engine.listImages(LABEL.install, signal);
  for (const image of surplus(images, key)) await engine.removeImage(image, signal).catch(() => {});
}

/** The names or ids to remove. Pure. */
export function surplus(
  images: readonly Pick<ImageInfo, 'Id' | 'RepoTags' | 'Labels' | 'Created'>[],
  key: string,
): string[] {
  const entries = images.map(({ Id, RepoTags, Labels, Created }) => {
    // Podman spells a name in full.
    const names = RepoTags?.map((tag) => tag.replace(/^(?:docker\.io\/library|localhost)\//, ''));
    const tags = names?.filter((tag) => tag !== '<none>:<none>') ?? [];
    const name = tags.find((tag) => tag.startsWith(`${REPOSITORY}:`));
    const rank = name === imageName(key) ? Number.MAX_SAFE_INTEGER : Created;
    return { Id, name, untagged: tags.length === 0, origin: Labels[LABEL.origin], rank };
  });
  const named = entries.filter(({ name }) => name).sort((a, b) => b.rank - a.rank);
  const kept = named
    .filter((entry) => named.filter(({ origin }) => origin === entry.origin).indexOf(entry) < KEPT_PER_ORIGIN)
    .slice(0, KEPT_IN_ALL);
  return [
    ...named.flatMap((entry) => (kept.includes(entry) ? [] : (entry.name ?? []))),
    // When two runs commit the same install at once, the first image loses its tag.
    ...entries.filter(({ untagged }) => untagged).map(({ Id }) => Id),
  ];
}
