import { Fault } from '../../runner/fault.ts';
import { localSource } from '../../runner/source/source.ts';
import { type ManualRun, measureByHand } from './manual-run.ts';

/** A proxy that is up answers 502 to 504 for an application that is not. A certificate is the tests' concern. */
const PROBE = `import { test } from '@playwright/test';
test('the application answers', async ({ request }) => {
  const url = process.env.APP_BASE_URL || process.env.BASE_URL;
  const reason = await request.get(url, { ignoreHTTPSErrors: true, maxRedirects: 0, timeout: 15_000 }).then(
    (reply) => [502, 503, 504].includes(reply.status()) && 'It answers with status ' + reply.status() + '.',
    (error) => error.message.split('\\n')[0],
  );
  if (reason) test.info().annotations.push({ type: 'down', description: reason });
});
`;

/**
 * Throws if the application under test does not answer. It is asked from where the tests run, since this machine may
 * not see the same network.
 */
export async function checkRunning({ task, flags, backend, scope }: ManualRun): Promise<void> {
  const url = task.env.APP_BASE_URL || task.env.BASE_URL;
  if (!url) {
    scope.announce?.('The env file has no APP_BASE_URL or BASE_URL, so whether the stack runs is not checked.');
    return;
  }
  const settings = {
    ...task.settings,
    keep_warm: false,
    reuse_browser: false,
    retries: 0,
    global_timeout: 30,
    page_metrics: false,
  };
  const probe = { ...task, settings, source: localSource({ kind: 'file', text: PROBE }) };
  // A fault of ours says nothing about the stack, and the run that follows reports it.
  const { verdicts } = await measureByHand({ task: probe, flags: { forwards: flags.forwards }, backend, scope });
  const reason = verdicts.tests[0]?.annotations.find(({ type }) => type === 'down')?.description;
  if (!reason) return;
  throw new Fault('task', `The stack is not running at ${scope.redactor.line(url)}.\n${reason}`, {
    remedy: 'Start or deploy it. If it runs in a Docker network, join that with --network.',
  });
}
