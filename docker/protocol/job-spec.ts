/** What the runner asks of the job's program. Both come from one build, so it has no version. */
import type { PlaywrightTestConfig } from '@playwright/test';
import type { EvidenceRequest } from './evidence.ts';
import type { BypassRule } from './proxy-bypass.ts';

/** Names inside a job's folder. */
export const JOB = {
  program: 'job.cjs',
  spec: 'job.json',
  /** The spec's `options`, which the program leaves for Playwright's processes. */
  options: 'options.json',
  /** The programs that Playwright loads. It would run Babel over them anywhere but in a `node_modules`. */
  library: 'lib/node_modules',
  /** What a test imports as `pandora-playwright`, unless its project has its own copy. */
  package: 'lib/node_modules/pandora-playwright',
  /** The test or the project. */
  work: 'work',
  /** What Playwright writes. */
  out: 'out',
  report: 'out/report.json',
  results: 'out/test-results',
} as const;

/** The content of `job.json`. The program deletes the file before any test code runs. */
export interface JobSpec {
  /** Starts every frame, so that nothing a test prints can pass for one. */
  nonce: string;
  /** Time left when the folder was delivered. Relative, because the worker's clock is not the runner's. */
  budgetMs: number;
  /** A `node_modules` with Playwright, for a test that brings none of its own. */
  modules: string;
  /** Where Playwright starts, relative to the job's folder. */
  cwd: string;
  /** What follows `playwright test`. */
  args: string[];
  env: Record<string, string>;
  /** The only test files to run, relative to `cwd`. With none, the config selects them. */
  files?: string[];
  forwards?: Forward[];
  network?: Network;
  options: JobOptions;
}

/** What our code inside Playwright is asked to do. The test can read it, so it holds no secret. */
export interface JobOptions {
  overrides: Overrides;
  evidence?: EvidenceRequest;
  /** The ids of the tests that leave a trace if they fail, even without `evidence`. */
  traced?: string[];
  /** With it, every test takes its steps' snapshots, except those with these ids. */
  withoutSnapshots?: string[];
  /** Those snapshots have a picture as well as a tree. */
  stepPictures?: boolean;
  /** The variables whose values are kept out of all evidence. */
  secretNames?: string[];
  pageMetrics?: boolean;
  /** Notes the pages that each test visits, to be its phases if it has no steps. */
  pageVisits?: boolean;
  /** The ids of the one-time codes that earlier runs used. */
  usedCodes?: string[];
  /** The ids of the only tests to run, with `--last-failed`. */
  only?: string[];
  /** No test begins without the runner's permit. */
  askFirst?: boolean;
  /** A project's own config, from where Playwright starts. */
  configFile?: string;
  /** The folders of the projects below this one, which run by their own configs. */
  nested?: string[];
  /** For a config that has no `webServer`. */
  serve?: { command: string | null; port: number };
  /** A Chromium to use because Playwright's own is not installed. */
  chromium?: string;
}

/** The part of a Playwright config that a task decides. It travels as JSON, so an absent key is left alone. */
export type Overrides = Pick<
  PlaywrightTestConfig,
  'timeout' | 'retries' | 'expect' | 'use' | 'forbidOnly' | 'workers' | 'testMatch' | 'outputDir' | 'reporter'
>;

export interface Network {
  /** PEM, to trust besides the usual authorities. */
  certificates?: string[];
  proxy?: ProxySettings;
  /** An address that should always answer. If it fails when a test does, the failure is ours. */
  controlUrl?: string;
}

export interface ProxySettings {
  scheme: 'http' | 'https' | 'socks5';
  host: string;
  port: number;
  /** `user:password` */
  login?: string;
  /** The hosts that are reached without it, besides loopback. */
  bypass?: BypassRule[];
}

/** A service that answers on a port of the container's localhost. */
export interface Forward {
  localPort: number;
  host: string;
  port: number;
}
