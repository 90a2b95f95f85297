/** What the runner wants back from a job, besides its results. */
export interface EvidenceRequest {
  /** The traces and videos of tests that passed, too. */
  keepPassed: boolean;
  /** Playwright's own HTML report. */
  htmlReport: boolean;
}

/** A piece of a file. A job sends one file at a time, from its start to its end. */
export interface FileFrame {
  type: 'file';
  of: FileOrigin;
  offset: number;
  base64: string;
  last: boolean;
}

export type FileOrigin = { kind: ArtifactKind; id: string; attempt: number } | { kind: 'report'; path: string };

/** Playwright's names for the attachments that it makes itself. Smallest first, the order in which they are sent. */
export const ARTIFACT_KINDS = ['error-context', 'screenshot', 'trace', 'video'] as const;

export type ArtifactKind = (typeof ARTIFACT_KINDS)[number];

/** A page at one moment of an attempt. */
export interface Snapshot {
  /** Since the attempt began, on the clock of its steps. */
  atMs: number;
  url: string;
  /** Its accessibility tree, in Playwright's YAML. Absent if the page did not answer. */
  tree?: string;
  /** A data URI. A failure's picture is its screenshot. */
  picture?: string;
  /** It is of the page that the attempt failed on, as the attempt ended. */
  failed?: boolean;
  /** Set by the runner: the phase that it was taken in, or at the end of. */
  step?: string;
}

/** For a test's running attempt. */
export interface SnapshotFrame {
  type: 'snapshot';
  id: string;
  snapshot: Snapshot;
}

/** A picture as frames carry it. */
export const PICTURE_URI = /^data:image\/(?:png|jpeg);base64,[A-Za-z0-9+/]+=*$/;

/** These three hold for one attempt. Pictures are counted as data URIs. */
export const MAX_SNAPSHOTS = 30;
export const MAX_PICTURES_BYTES = 1_200_000;
export const MAX_TREE_LENGTH = 60_000;

/** Inside a job's folder. */
export const HTML_REPORT = 'out/playwright-report';

export const MAX_FILE_MB = 100;
export const MAX_RUN_MB = 500;
export const MB = 1024 * 1024;

export const FILE_TOO_BIG = `A file of evidence was left out: it is over the limit of ${MAX_FILE_MB} MB.`;
export const RUN_TOO_BIG = `Some evidence was left out: a run keeps at most ${MAX_RUN_MB} MB.`;
