/** Troubles of one project or of its git host, which must reach no other project and page nobody for the site. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { capture } from '../command.ts';
import { GitRepository } from '../environment/git-host.ts';
import type { Lane, Outcome, Verdict } from './lane.ts';
import { kind, mustBe, type Scenario, sequence } from './scenarios.ts';

const CONFIG = 'module.exports = {};';
const PASSES = `require('@playwright/test').test('t', () => {});`;

interface GitHost {
  /** Answers in git's place while it is set. */
  instead?: RequestListener;
  run(): Promise<Verdict>;
}

export const PROJECT_SCENARIOS: Scenario[] = [
  sequence('Another project does not load', 'up beside a fault', /does not load/, (lane) => {
    const files = { 'a/a.spec.js': 'test(', 'b/b.spec.js': PASSES };
    return lane.anew().start({ 'a/playwright.config.js': CONFIG, 'b/playwright.config.js': CONFIG, ...files }).done;
  }),
  kind('A fixture is a Git LFS pointer', 'fault', /LFS/, {
    'playwright.config.js': CONFIG,
    'invoice.pdf': `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n`,
    'a.spec.js': `const { test, expect } = require('@playwright/test');
      test('t', () => expect(require('node:fs').readFileSync('invoice.pdf', 'utf8')).toMatch(/^%PDF/));`,
  }),
  sequence("The image of a project's dependencies is removed", 'up', /OK/, async (home) => {
    const lane = home.anew('fresh');
    const project = {
      'package.json': JSON.stringify({ name: randomUUID(), dependencies: { lib: 'file:lib' } }),
      'lib/package.json': '{ "name": "lib", "version": "1.0.0" }',
      'lib/index.js': '',
      'playwright.config.js': CONFIG,
      'a.spec.js': `require('lib'); ${PASSES}`,
    };
    await mustBe('up', lane.start(project));
    await lane.removeInstalls();
    return lane.start(project).done;
  }),
  fromGit('The git host refuses', 'fault', /single sign-on/, (host) => {
    host.instead = (_, reply) => reply.writeHead(403, { 'content-type': 'text/plain' }).end('Use single sign-on.');
    return host.run();
  }),
  fromGit('The git host redirects to its sign-in page', 'fault', /redirects to \S+\/sign_in/, (host) => {
    host.instead = ({ url }, reply) =>
      url === '/sign_in'
        ? reply.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Sign in</h1>')
        : reply.writeHead(302, { location: '/sign_in' }).end();
    return host.run();
  }),
  fromGit('The git host is down', 'up', /last good commit/, (host) => {
    host.instead = (_, reply) => reply.writeHead(503).end();
    return host.run();
  }),
  fromGit("A git task's state disk is full", 'up', /ENOSPC/, async (host, lane) => {
    const store = join(lane.dir, 'state/git');
    await capture('mount', ['-t', 'tmpfs', '-o', 'size=64k', 'none', store]);
    try {
      writeFileSync(join(store, 'filler'), Buffer.alloc(65_536));
      return await host.run();
    } finally {
      await capture('umount', ['--lazy', store]);
    }
  }),
];

/** A task whose tests have run once from a repository on loopback, and to which `play` then happens. */
function fromGit(
  name: string,
  outcome: Outcome,
  says: RegExp,
  play: (host: GitHost, lane: Lane) => Promise<Verdict>,
): Scenario {
  return sequence(name, outcome, says, async (home) => {
    const lane = home.anew();
    const repository = new GitRepository(lane.dir);
    repository.push({ 'playwright.config.js': CONFIG, 'a.spec.js': PASSES });

    const server = createServer((request, reply) =>
      host.instead ? host.instead(request, reply) : void repository.answer(request, reply),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const project = `http://127.0.0.1:${(server.address() as AddressInfo).port}/tests.git`;
    const host: GitHost = { run: () => lane.start('', { project }).done };
    try {
      await mustBe('up', lane.start('', { project }));
      return await play(host, lane);
    } finally {
      server.close();
    }
  });
}
