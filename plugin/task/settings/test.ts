import { DEFAULT_IMAGE } from '../../../runner/image.ts';
import { USUAL_DEBUG_DIRECTORY } from '../roots.ts';
import { flag, integer, lines, number, text } from './kinds.ts';

/** How the test runs, and what is reported of it. */
export const TEST_SETTINGS = {
  docker_image: text(DEFAULT_IMAGE, {
    macro: '_dockerImage_',
    label: 'Docker image',
    help: 'An image on the worker with Node, and Playwright in /pandora/node_modules.',
  }),
  pull_image: flag({
    macro: '_pullImage_',
    label: 'Pull image',
    help: 'Pulls the image if the worker lacks it. An image that is there is never replaced.',
    default: true,
  }),
  browser_width: integer(1920, [1, 16_384], {
    macro: '_browserWidth_',
    label: 'Browser width',
    help: 'Width of the viewport, in pixels; 0 or less is the default.',
    zeroIsDefault: true,
  }),
  browser_height: integer(1080, [1, 16_384], {
    macro: '_browserHeight_',
    label: 'Browser height',
    help: 'Height of the viewport, in pixels; 0 or less is the default.',
    zeroIsDefault: true,
  }),
  global_timeout: number(30, [0, 3600], {
    macro: '_globalTimeout_',
    label: 'Test timeout',
    help: 'Seconds that each test may take; 0 is no limit.',
  }),
  full_report: flag({
    macro: '_fullReport_',
    label: 'Send full report',
    help: 'Adds a module with a text report of every test, step and log line.',
  }),
  report_agent: text('', {
    macro: '_reportAgent_',
    label: 'Report agent name',
    help: 'The agent that holds the full report. When empty, the agent of the first test.',
  }),
  error_history_module: flag({
    macro: '_errorHistoryModule_',
    label: 'Generate error history module',
    help: 'Adds a text module for the test and each phase, OK or the error, so that Pandora keeps a history of errors.',
  }),
  page_metrics: flag({
    macro: '_pageMetrics_',
    label: 'Page metrics',
    help: 'Adds load times, Web Vitals, request counts and the days left on the certificate.',
    default: true,
  }),
  auto_phases: flag({
    macro: '_autoPhases_',
    label: 'Automatic phases',
    help: 'Gives a test with no steps, such as a recording, a phase for each page that it visits.',
    default: true,
  }),

  variables: lines({
    macro: '_variables_',
    label: 'Variables',
    help: 'NAME=value lines, which the test reads from process.env.',
  }),
  secrets: lines({
    macro: '_secrets_',
    label: 'Secrets',
    help: 'NAME=value lines like the variables, with the values masked in everything that is reported. They are stored sealed, and never shown again.',
    secret: true,
  }),
  secrets_file: text('', {
    macro: '_secretsFile_',
    label: 'Secrets file',
    help: 'A file of such lines in /etc/pandora_playwright/keys on the Pandora server, which the console never sees.',
  }),
  credential: text('', {
    macro: '_credential_',
    label: 'Test credential',
    help: 'An entry of the credential store, which the test reads as TEST_USER and TEST_PASSWORD.',
    secret: true,
  }),

  alert_template: text('', {
    macro: '_alertTemplate_',
    label: 'Alert when the site fails',
    help: 'An alert template for Global status. Pandora applies it only when it creates the module.',
    verbatim: true,
  }),
  runner_alert_template: text('', {
    macro: '_runnerAlertTemplate_',
    label: 'Alert when the monitor fails',
    help: 'An alert template for Runner status. Pandora applies it only when it creates the module.',
    verbatim: true,
  }),
  silence_alert_template: text('', {
    macro: '_silenceAlertTemplate_',
    label: 'Alert when results stop',
    help: 'An alert template, of the unknown kind, for Run record. Pandora applies it only when it creates the module.',
    verbatim: true,
  }),

  advanced_timeouts: flag({
    macro: '_advancedTimeouts_',
    label: 'Advanced timeouts',
    help: 'Applies the action, navigation and expect timeouts.',
  }),
  action_timeout: number(0, [0, 3600], {
    macro: '_actionTimeout_',
    label: 'Action timeout',
    help: 'Seconds for each click, fill and other action; 0 is no limit of its own.',
  }),
  navigation_timeout: number(0, [0, 3600], {
    macro: '_navigationTimeout_',
    label: 'Navigation timeout',
    help: 'Seconds for each navigation; 0 is no limit of its own.',
  }),
  expect_timeout: number(5, [0, 3600], {
    macro: '_expectTimeout_',
    label: 'Expect timeout',
    help: 'Seconds that each assertion waits to come true; 0 is no limit of its own.',
  }),
  run_timeout: number(3600, [1, 3600], {
    macro: '_runTimeout_',
    label: 'Run timeout',
    help: 'Seconds for the whole run, with its wait for a place on the worker.',
  }),
  active_hours: lines({
    macro: '_activeHours_',
    label: 'Active hours',
    help: 'Lines such as Mon-Fri 08:00-18:00 Europe/Madrid. Outside them no test runs and nothing alarms. When empty, all hours.',
  }),
  retries: integer(0, [0, 10], {
    macro: '_retries_',
    label: 'Retries',
    help: 'Further attempts at a failed test. Mind that a retry repeats what the test does, a purchase included.',
  }),
  memory_limit_mb: integer(2048, [64, 1_048_576], {
    macro: '_memoryLimitMb_',
    label: 'Memory limit (MB)',
    help: 'Memory for the browser and the test together.',
  }),
  override_container: flag({
    macro: '_overrideContainer_',
    label: 'Override container',
    help: 'Stops an earlier run of this task that is still going, instead of giving way to it.',
  }),
} as const;

export const DEBUG_SETTINGS = {
  debug: flag({
    macro: '_debug_',
    label: 'Debug',
    help: 'Keeps the trace, video and screenshot of the failed tests of the latest run on the Pandora server.',
  }),
  // The console view of the vendor's plugin finds evidence only by an absolute path.
  debug_directory: text(USUAL_DEBUG_DIRECTORY, {
    macro: '_debugDirectory_',
    label: 'Debug directory',
    help: 'A folder under the debug root. _taskid_ stands for the md5 of the task.',
  }),
} as const;
