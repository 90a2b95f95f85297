import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { writeTree } from '../files.ts';
import { type Row, rowsOf } from './definition.ts';
import type { Installation } from './installation.ts';
import { consoleEncode } from './php.ts';

/** A new task in the console's wizard. The console's commands run with nothing but `env` in their environment. */
export class Wizard {
  /** The saved macros, as they read once the console's own encoding is undone. */
  readonly macros: Record<string, string>;

  constructor(
    private readonly installation: Installation,
    private readonly env: Record<string, string> = {},
  ) {
    this.macros = { ...installation.ini.discovery_extension_definition.default_value };
  }

  /** The fields that a step draws now. */
  fields(title: string): Row[] {
    const { ini } = this.installation;
    const step = rowsOf(ini.config_steps).find(({ name }) => String(name).replace(/<.*/, '') === title);
    if (!step) throw new Error(`The wizard has no step ${title}.`);
    return [...JSON.parse(this.scriptOutput(step) || '[]'), ...rowsOf(ini[String(step.custom_fields)])];
  }

  /** Saves a step with `typed`, by label, in its form. Like the console, it checks no value. */
  save(title: string, typed: Record<string, string>): this {
    const fields = this.fields(title);
    for (const field of fields.filter(({ type }) => type === 'password'))
      this.macros[String(field.macro)] = this.shown(field);
    for (const [label, value] of Object.entries(typed)) {
      const field = fields.find(({ name }) => name === label);
      if (!field) throw new Error(`${title} draws no field ${label}.`);
      this.macros[String(field.macro)] = field.type === 'textarea' ? value.replace(/\r?\n/g, '\r\n') : value;
    }
    for (const { macro, type, encrypt_on_true } of fields) {
      if (type !== 'password' || this.macros[String(encrypt_on_true)] !== '1') continue;
      const password = this.macros[String(macro)] ?? '';
      this.macros[String(macro)] = this.crypt('encrypt', consoleEncode([password]).join('')) || password;
    }
    return this;
  }

  /** What the console writes into a password field when it draws the step. */
  shown({ macro, encrypt_on_true }: Row): string {
    const stored = this.macros[String(macro)] ?? '';
    return (this.macros[String(encrypt_on_true)] === '1' && this.crypt('decrypt', stored)) || stored;
  }

  private crypt(action: 'encrypt' | 'decrypt', argument: string): string {
    const { ini, consoleDir } = this.installation;
    const app = ini.discovery_extension_definition;
    return this.shell(
      app[`pass${action}_exec`]
        .replaceAll(`_pass${action}_script_`, join(consoleDir, app[`pass${action}_script`]))
        .replaceAll('_password_', () => argument),
    );
  }

  private scriptOutput(step: Row): string {
    if (!step.script_data_fields) return '';
    const { ini, consoleDir } = this.installation;
    let command = String(step.script_data_fields);
    for (const [macro, file] of Object.entries(ini.discovery_extension_definition.execution_file)) {
      command = command.replaceAll(macro, join(consoleDir, file));
    }
    return this.shell(this.paste(command));
  }

  /** Values go in raw, and a template's macro becomes the path of a file. */
  private paste(text: string): string {
    return text.replace(/\b_[a-zA-Z0-9]*_\b/g, (macro) => {
      const template = this.installation.ini.tempfile_confs.file[macro];
      if (template !== undefined) return join(writeTree({ value: this.paste(template) }), 'value');
      return this.macros[macro] ?? macro;
    });
  }

  /** The console takes stdout untrimmed, and looks at neither stderr nor the exit code. */
  private shell(command: string): string {
    return spawnSync('/bin/sh', ['-c', command], {
      env: { PANDORA_PLAYWRIGHT_SPOOL: this.installation.incomingDir, ...this.env },
      cwd: '/',
      encoding: 'utf8',
      timeout: 60_000,
    }).stdout;
  }
}
