/** What only a project's run needs inside Playwright, kept apart so that a pasted test does not load it. */
export { adapt } from '../project/adapt.ts';
