import type { SettingKey } from '../task/settings.ts';

/** A page of the wizard. */
export interface Step {
  title: string;
  columns: 1 | 2;
  /** The options of `wizard-step` that draw further fields ahead of these, each with the saved field that it reads. */
  drawnFrom?: Readonly<Record<string, SettingKey>>;
  fields: readonly FieldKey[];
}

/** The pasted test is the one field that is no setting. */
export type FieldKey = SettingKey | 'test';

/** In the order that fills two columns row by row. */
export const SSH_FIELDS: readonly FieldKey[] = [
  'ssh_address',
  'ssh_port',
  'ssh_user',
  'ssh_credential',
  'ssh_password',
  'ssh_password_encrypt',
  'ssh_key_file',
  'ssh_host_key',
  'ssh_temp_folder',
];

/** Each location's line has its own address and host key. */
export const LOCATION_SSH_FIELDS: readonly FieldKey[] = [
  'ssh_user',
  'ssh_credential',
  'ssh_password',
  'ssh_password_encrypt',
  'ssh_key_file',
];

export const STEPS: readonly Step[] = [
  {
    title: 'Basic setup',
    columns: 2,
    fields: ['worker_mode', 'browser', 'agent_prefix', 'locations', 'location_mode', 'locations_down'],
  },
  {
    title: 'Worker setup',
    columns: 2,
    drawnFrom: { 'worker-mode-file': 'worker_mode', 'locations-file': 'locations' },
    fields: ['scheduler', 'max_concurrent', 'kept_memory_percent', 'docker_network'],
  },
  {
    title: 'Test setup',
    columns: 1,
    fields: [
      'test',
      'docker_image',
      'pull_image',
      'browser_width',
      'browser_height',
      'global_timeout',
      'full_report',
      'report_agent',
      'error_history_module',
      'page_metrics',
      'auto_phases',
      'variables',
      'secrets',
      'secrets_file',
      'credential',
    ],
  },
  {
    title: 'Alerts',
    columns: 2,
    fields: ['alert_template', 'runner_alert_template', 'silence_alert_template', 'active_hours'],
  },
  {
    title: 'Project setup',
    columns: 2,
    fields: [
      'project',
      'project_ref',
      'project_path',
      'project_credential',
      'project_key_file',
      'project_host_key',
      'task_overrides_config',
      'shards',
      'package_manager',
      'install_flags',
      'project_grep',
      'project_config',
      'project_names',
      'project_files',
      'detect',
      'audit',
    ],
  },
  {
    title: 'Advanced setup',
    columns: 2,
    drawnFrom: { 'keep-warm-file': 'keep_warm', 'reuse-browser-file': 'reuse_browser' },
    fields: [
      'advanced_timeouts',
      'action_timeout',
      'navigation_timeout',
      'expect_timeout',
      'run_timeout',
      'retries',
      'memory_limit_mb',
      'override_container',
      'proxy',
      'debug',
      'debug_directory',
      'ca_bundle',
      'proxy_bypass',
      'control_url',
    ],
  },
];
