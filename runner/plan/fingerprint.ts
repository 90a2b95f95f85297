import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { type JobFile, openFile } from '../source/job-file.ts';
import type { Plan } from './plan.ts';

const CODE = /\.(?:[cm]?[jt]sx?|json|feature)$|(?:yarn\.lock|pnpm-lock\.yaml)$/;
const TEST_FILE = /\.(?:(?:spec|test)\.[cm]?[jt]sx?|feature)$/;

/** Past either, a file of code counts by its name alone. */
const MAX_READ = { bytes: 20 * 1024 * 1024, files: 3000 };

/**
 * Gives a hash of the text that a test runs with, by its full title: its own file, all code but the other test files, the
 * names of the files beside them, and which is the config. With no title, or one that names no file, it covers every test file.
 */
export function fingerprintsOf({ jobs }: Pick<Plan, 'jobs'>): (title?: string) => string {
  const left = { ...MAX_READ };
  const hashOf = (entry: JobFile): string => {
    const hash = createHash('sha256').update(JSON.stringify('from' in entry ? entry.path : entry));
    try {
      using file = 'from' in entry && CODE.test(entry.path) && left.files-- > 0 ? openFile(entry.from) : undefined;
      if (file && file.bytes <= left.bytes) {
        left.bytes -= file.bytes;
        for (const chunk of file.chunks()) hash.update(chunk);
      }
    } catch {
      // Delivering the job meets the same fault, and reports it.
    }
    return hash.digest('hex');
  };
  const files = [...new Set(jobs.map((job) => job.files))]
    .flatMap((list) => list.toSorted((a, b) => (a.path < b.path ? -1 : 1)))
    .filter(({ path }) => !path.endsWith('.md'))
    .map((entry) => ({ name: basename(entry.path), hash: hashOf(entry) }));
  const joined = (some: typeof files, start = ''): string =>
    createHash('sha256')
      .update(start + some.map(({ hash }) => hash).join())
      .digest('hex');

  const testFiles = files.filter(({ name }) => TEST_FILE.test(name));
  const others = files.filter(({ name }) => !TEST_FILE.test(name));
  const shared = joined(others, [...new Set(jobs.map(({ spec }) => spec.options.configFile))].join());
  return (title = '') => {
    const own = testFiles.filter(({ name }) => title.includes(name));
    return joined(own.length > 0 ? own : testFiles, shared);
  };
}
