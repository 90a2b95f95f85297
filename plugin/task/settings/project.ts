import { choice, flag, integer, lines, text } from './kinds.ts';

/** Tests from a folder or a repository. */
export const PROJECT_SETTINGS = {
  project: text('', {
    macro: '_project_',
    label: 'Project',
    help: 'A Playwright project to run instead of the pasted test: the address of a git repository, or a folder in /etc/pandora_playwright/projects.',
  }),
  project_ref: text('', {
    macro: '_projectRef_',
    label: 'Git ref',
    help: 'The branch, tag or commit to run. When empty, the default branch.',
  }),
  project_path: text('', {
    macro: '_projectPath_',
    label: 'Project path',
    help: 'The folder of the repository that holds the tests. When empty, its root.',
  }),
  project_credential: text('', {
    macro: '_projectCredential_',
    label: 'Git credential',
    help: 'An entry of the credential store: a user and a token or password, or the passphrase of the key file.',
    secret: true,
  }),
  project_key_file: text('', {
    macro: '_projectKeyFile_',
    label: 'Git key file',
    help: 'A file in the keys folder: a private key for SSH, or https://user:token@host lines for HTTPS.',
  }),
  project_host_key: text('', {
    macro: '_projectHostKey_',
    label: 'Git host key',
    help: 'The SHA256: fingerprint that the git host must show over SSH. When empty, the first key seen is pinned.',
  }),
  project_files: lines({
    macro: '_projectFiles_',
    label: 'Project files',
    help: 'The test files to run, one a line. When empty, all of them.',
  }),
  project_grep: text('', {
    macro: '_projectGrep_',
    label: 'Tags or titles',
    help: 'Runs only the tests whose tag or title matches this regular expression, such as @smoke. When empty, all of them.',
  }),
  project_names: lines({
    macro: '_projectNames_',
    label: 'Playwright projects',
    help: 'The projects of the Playwright config to run, one a line. When empty, all of them.',
  }),
  project_config: text('', {
    macro: '_projectConfig_',
    label: 'Config file',
    help: 'The Playwright config to run by, such as playwright.prod.config.ts. When empty, the usual one.',
  }),
  task_overrides_config: flag({
    macro: '_taskOverridesConfig_',
    label: 'Task overrides config',
    help: "The task's browser, viewport, timeouts and retries win over the project's config, even at their defaults.",
  }),
  shards: integer(1, [1, 64], {
    macro: '_shards_',
    label: 'Shards',
    help: 'How many containers share the tests of the project.',
  }),
  package_manager: choice(['auto', 'npm', 'pnpm', 'yarn', 'bun'], {
    macro: '_packageManager_',
    label: 'Package manager',
    help: 'What installs the dependencies of the project. auto follows its package.json and lockfile.',
  }),
  install_flags: text('', {
    macro: '_installFlags_',
    label: 'Install flags',
    help: 'More arguments for the install command, such as --ignore-scripts.',
  }),
  detect: flag({
    macro: '_detect_',
    label: 'Detect framework',
    help: 'Adds the framework, selector strategy and web server of the project to the full report.',
  }),
  audit: flag({
    macro: '_audit_',
    label: 'Architecture audit',
    help: 'Audits the test suite of the project, and reports a module for each of eight axes.',
  }),
} as const;
