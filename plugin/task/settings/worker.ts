import { choice, flag, integer, lines, text } from './kinds.ts';

/** Where a task runs. */
export const WORKER_SETTINGS = {
  worker_mode: choice(['local', 'remote'], {
    macro: '_workerMode_',
    label: 'Worker mode',
    help: 'Where Docker runs: on this Pandora server, or on a host reached over SSH.',
  }),
  browser: choice(['chromium', 'firefox', 'webkit'], {
    macro: '_browser_',
    label: 'Browser',
    help: 'The browser that runs the test. The image must include it.',
  }),
  agent_prefix: text('', {
    macro: '_prefixAgents_',
    label: 'Agent prefix',
    help: 'Goes before each test title, in the name of its agent.',
    verbatim: true,
  }),
  locations: lines({
    macro: '_locations_',
    label: 'Locations',
    help: 'Up to 20 places to measure from instead of the one worker, one a line: Madrid = ssh://monitor@host:22, or Here = local.',
  }),
  location_mode: choice(['failover', 'confirm', 'all'], {
    macro: '_locationMode_',
    label: 'Location mode',
    help: 'Use the first location that can measure, also confirm each failure from the others, or run in all.',
  }),
  locations_down: integer(0, [0, 20], {
    macro: '_locationsDown_',
    label: 'Locations down',
    help: 'In confirm and all, how many locations must see a test fail for it to be down; 0 is a majority of those that measured.',
  }),

  ssh_address: text('', {
    macro: '_sshAddress_',
    label: 'SSH address',
    help: 'Name or address of the host that runs Docker.',
  }),
  ssh_port: integer(22, [1, 65_535], {
    macro: '_sshPort_',
    label: 'SSH port',
    help: 'The port on which that host takes SSH.',
  }),
  ssh_user: text('root', { macro: '_sshUser_', label: 'SSH user', help: 'A user who may run Docker on that host.' }),
  ssh_password: text('', {
    macro: '_sshPassword_',
    label: 'SSH password',
    help: 'The password of that user, or the passphrase of the key file.',
    verbatim: true,
    secret: true,
  }),
  ssh_password_encrypt: flag({
    macro: '_sshPasswordEncrypt_',
    label: 'Encrypt password',
    help: 'The password is stored as password_encrypter seals it.',
    tickedInWizard: true,
  }),
  ssh_credential: text('', {
    macro: '_sshCredential_',
    label: 'SSH credential',
    help: 'An entry of the credential store, used instead of the SSH user and password.',
    secret: true,
  }),
  ssh_key_file: text('', {
    macro: '_sshKeyFile_',
    label: 'SSH key file',
    help: 'A private key in the keys folder of the Pandora server, by default /etc/pandora_playwright/keys.',
  }),
  ssh_host_key: text('', {
    macro: '_sshHostKey_',
    label: 'SSH host key',
    help: 'The SHA256: fingerprint that the host must show. When empty, the first key seen is pinned.',
  }),
  ssh_temp_folder: text('/tmp', {
    macro: '_sshTemp_',
    label: 'Temporal folder',
    help: 'Accepted for older tasks and not used: the test goes straight into the container.',
  }),
} as const;

/** How runs share their worker. */
export const CAPACITY_SETTINGS = {
  max_concurrent: integer(0, [0, 10_000], {
    macro: '_maxConcurrent_',
    label: 'Concurrent runs',
    help: 'Most containers that may run at once on the worker. With 0, starts are paced by its cores and memory.',
  }),
  reuse_browser: flag({
    macro: '_reuseBrowser_',
    label: 'Keep the container',
    help: 'Keeps the container, Playwright and Chromium between runs, for less CPU and about 450 MB while idle. Each run is still a first visit.',
  }),
  keep_warm: flag({
    macro: '_keepWarm_',
    label: 'Keep warm',
    help: 'Another name for reuse_browser. Either one keeps the container.',
  }),
  kept_memory_percent: integer(50, [1, 100], {
    macro: '_keptMemoryPercent_',
    label: 'Memory for kept containers (%)',
    help: 'Share of the memory of the worker that all kept containers may hold. Past it, a task runs in a fresh container.',
  }),
  scheduler: choice(['engine', 'swarm'], {
    macro: '_scheduler_',
    label: 'Scheduler',
    help: 'engine runs on the worker itself. swarm lets the Docker Swarm that it manages place the job.',
  }),
} as const;
