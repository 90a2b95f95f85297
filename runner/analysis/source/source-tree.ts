import { existsSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { Program } from '@babel/types';
import { decodeText } from '../../decode-text.ts';
import { codeOf, codeOrMessage, Fault, messageOf } from '../../fault.ts';
import { parseSource } from './parse.ts';
import { parseJson, parseYaml } from './parse-data.ts';
import { type WalkOptions, walkFiles } from './walk.ts';

export interface SourceFile {
  /** Absolute. */
  readonly path: string;
  readonly text: string;
  readonly program: Program;
}

export type JsonObject = Readonly<Record<string, unknown>>;

const MB = 1024 * 1024;
const MAX_SOURCE_BYTES = 2 * MB;
/** Lockfiles are the largest that we read. */
const MAX_TEXT_BYTES = 64 * MB;
/** A syntax tree takes some 40 times the size of its source. */
const MAX_CACHED_SOURCE_BYTES = 8 * MB;

/**
 * Reads the files under one folder and nothing else: a path or a link that leads out of it is a file that does not
 * exist. What is there but cannot be read or parsed becomes a note. Paths are absolute, or relative to `root`.
 */
export class SourceTree {
  /** Absolute, with links resolved. */
  readonly root: string;
  readonly #problems = new Map<string, string>();
  readonly #stats = new Map<string, Stats | undefined>();
  readonly #objects = new Map<string, JsonObject | undefined>();
  readonly #sources = new Map<string, SourceFile>();
  #cachedSourceBytes = 0;

  constructor(root: string) {
    this.root = realFolder(root);
  }

  /** One sentence for each file or folder that could not be read so far. */
  get notes(): string[] {
    return [...this.#problems.values()];
  }

  /** The note on one file, if reading it has failed. */
  problemWith(path: string): string | undefined {
    return this.#problems.get(resolve(this.root, path));
  }

  /** `path` as seen from the root, which is `.` itself. */
  relative(path: string): string {
    return relative(this.root, resolve(this.root, path)) || '.';
  }

  /** `folder` and each folder above it up to the root, nearest first. */
  foldersUp(folder: string): string[] {
    const path = resolve(this.root, folder);
    if (!isWithin(this.root, path)) return [];
    return path === this.root ? [path] : [path, ...this.foldersUp(dirname(path))];
  }

  isFile(path: string): boolean {
    return this.#stat(path)?.isFile() ?? false;
  }

  isFolder(path: string): boolean {
    return this.#stat(path)?.isDirectory() ?? false;
  }

  /** The files under `folder`, relative to it. See `walkFiles`. */
  walk(folder: string, prune?: WalkOptions['prune']): string[] {
    if (!this.isFolder(folder)) return [];
    const start = resolve(this.root, folder);
    return walkFiles(start, {
      prune,
      onUnreadable: (path, reason) => this.#note(resolve(start, path), `cannot be read (${reason})`),
    });
  }

  text(path: string, maxBytes = MAX_TEXT_BYTES): string | undefined {
    const stats = this.#stat(path);
    if (!stats?.isFile()) return undefined;
    if (stats.size > maxBytes) return this.#note(path, `is over ${maxBytes / MB} MB and was not read`);
    try {
      return decodeText(readFileSync(resolve(this.root, path)));
    } catch (thrown) {
      return this.#note(path, `cannot be read (${codeOrMessage(thrown)})`);
    }
  }

  /** A file that holds one JSON object. Comments and trailing commas are allowed. */
  json(path: string): JsonObject | undefined {
    return this.#object(path, 'JSON', parseJson);
  }

  /** A file that holds one YAML map. */
  yaml(path: string): JsonObject | undefined {
    return this.#object(path, 'YAML', parseYaml);
  }

  /** A parsed script. The trees are cached up to a bound, past which the oldest are parsed again when asked for. */
  source(path: string): SourceFile | undefined {
    const cached = this.#sources.get(resolve(this.root, path));
    if (cached) return cached;
    const source = this.sourceOnce(path);
    return source && this.#remember(source);
  }

  /** A parsed script that is not kept, for a pass that looks at each of many files once. */
  sourceOnce(path: string): SourceFile | undefined {
    const file = resolve(this.root, path);
    const text = this.#problems.has(file) ? undefined : this.text(file, MAX_SOURCE_BYTES);
    if (text === undefined) return undefined;
    try {
      return { path: file, text, program: parseSource(text, file) };
    } catch (thrown) {
      return this.#note(file, `cannot be parsed: ${messageOf(thrown)}`);
    }
  }

  #object(path: string, format: string, parse: (text: string) => unknown): JsonObject | undefined {
    const file = resolve(this.root, path);
    if (!this.#objects.has(file)) {
      const text = this.text(file);
      const value = text === undefined ? undefined : asObject(parse(text));
      if (text !== undefined && !value) this.#note(file, `is not a valid ${format} object`);
      this.#objects.set(file, value);
    }
    return this.#objects.get(file);
  }

  #remember(source: SourceFile): SourceFile {
    this.#cachedSourceBytes += source.text.length;
    for (const oldest of this.#sources.values()) {
      if (this.#cachedSourceBytes <= MAX_CACHED_SOURCE_BYTES) break;
      this.#sources.delete(oldest.path);
      this.#cachedSourceBytes -= oldest.text.length;
    }
    this.#sources.set(source.path, source);
    return source;
  }

  #stat(path: string): Stats | undefined {
    const file = resolve(this.root, path);
    if (!this.#stats.has(file)) this.#stats.set(file, statWithin(this.root, file));
    return this.#stats.get(file);
  }

  #note(path: string, problem: string): undefined {
    this.#problems.set(resolve(this.root, path), `${this.relative(path)} ${problem}.`);
    return undefined;
  }
}

/** The real path of a folder that a user named. */
export function realFolder(path: string): string {
  const remedy = 'Name the folder of a project.';
  let real: string;
  try {
    real = realpathSync.native(path);
  } catch (cause) {
    const reason = codeOf(cause) === 'ENOENT' ? 'does not exist' : `cannot be read (${codeOf(cause)})`;
    throw new Fault('task', `The folder ${path} ${reason}.`, { remedy, cause });
  }
  if (!statSync(real).isDirectory()) throw new Fault('task', `${path} is not a folder.`, { remedy });
  return real;
}

/** Whether the absolute `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

export function asObject(value: unknown): JsonObject | undefined {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as JsonObject) : undefined;
}

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** The texts in a JSON list. */
export function asTexts(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

function statWithin(root: string, path: string): Stats | undefined {
  try {
    const stats = isWithin(root, path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
    return stats && isWithin(root, realpathSync.native(path)) ? stats : undefined;
  } catch {
    return undefined;
  }
}

/** The root of the git repository that holds `folder`, up to `boundary`. `.git` is a file in a linked work tree and in a submodule. */
export function repositoryRoot(folder: string, boundary: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return folder !== boundary && isWithin(boundary, folder) ? repositoryRoot(dirname(folder), boundary) : undefined;
}
