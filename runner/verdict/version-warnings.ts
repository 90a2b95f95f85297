import { HOOKS, type Hook, type HooksHeld } from '../../docker/protocol/hooks.ts';

export const OLDEST_PLAYWRIGHT = '1.53';
export const NEWEST_TESTED_PLAYWRIGHT = '1.66';

/** What a run goes without before each version. */
const MISSING_BEFORE = [
  ['1.45', 'all page metrics'],
  [OLDEST_PLAYWRIGHT, 'page load time and Web Vitals'],
] as const;

/** On the version of Playwright that `ran`, where a project `wanted` one of its own. */
export function versionWarnings(ran: string | undefined, wanted: string | undefined): string[] {
  if (!ran) return [];
  const warnings: string[] = [];
  const missing = MISSING_BEFORE.find(([version]) => isOlder(ran, version))?.[1];
  if (missing)
    warnings.push(
      `Playwright ${ran} is older than ${OLDEST_PLAYWRIGHT}, the oldest that is supported: ${missing} are missing. Use a newer image or version.`,
    );
  if (wanted && isOlder(ran, wanted))
    warnings.push(
      `The project asks for Playwright ${wanted}, and ran on the image's ${ran}. Set package_manager to have its own installed.`,
    );
  return warnings;
}

/** One for each hook that failed. A Playwright that is newer than any we tested gets no warning while they all hold. */
export function hookWarnings(held: HooksHeld, ran = ''): string[] {
  const remedy = isOlder(NEWEST_TESTED_PLAYWRIGHT, ran)
    ? `Playwright ${ran} is newer than ${NEWEST_TESTED_PLAYWRIGHT}, the newest that was tested: use that one, or update the plugin.`
    : 'Use a version of Playwright that the plugin supports.';
  const failed = (Object.keys(HOOKS) as Hook[]).filter((hook) => held[hook] === false);
  return failed.map((hook) => `This Playwright does not work as the plugin expects, so ${HOOKS[hook]}. ${remedy}`);
}

/** By major and minor version: a patch release adds no feature that a test could miss. */
function isOlder(version: string, than: string): boolean {
  // Not `localeCompare`, whose first call costs a run 15 ms.
  const rank = (text: string): number => {
    const [, major = 0, minor = 0] = /^(\d+)\.(\d+)/.exec(text) ?? [];
    return Number(major) * 1000 + Number(minor);
  };
  return rank(version) < rank(than);
}
