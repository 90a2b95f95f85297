/** The source of a regular expression that matches this path as it is written. */
export function pathPattern(path: string): string {
  return path.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/**
 * The argument that makes Playwright run this file and no other. It reads a plain argument as a regular expression that
 * ignores case and matches anywhere in the absolute path.
 */
export function exactFileArgument(absolutePath: string): string {
  return `/^${pathPattern(absolutePath)}$/`;
}
