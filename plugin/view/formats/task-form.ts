/** A task as a form: what the program, the console's PHP and the editor tell each other of it. */

export const MAX_TEST_BYTES = 256 * 1024;

/** Texts by macro. */
export type Values = Record<string, string>;

/** A control, under the names that Pandora's wizard reads. */
export interface Field {
  macro: string;
  name: string;
  type: 'string' | 'number' | 'password' | 'textarea' | 'checkbox' | 'select';
  tip: string;
  mandatory_field: boolean;
  /** One of the console's own lists, or labels by value. */
  select_data?: string | Record<string, string>;
  show_on_true?: string;
  encrypt_on_true?: string;
}

export interface FormField extends Field {
  /** The setting's key, or `test`. */
  key: string;
  /** The heading that it is folded under. */
  group: string;
  /** It is shown masked, and no version keeps it. */
  sealed?: boolean;
}

/** Something of the server's or the console's that a task may use, and that takes a right to give. */
export interface Grant {
  kind: 'file' | 'credential' | 'template';
  /** The field's label. */
  name: string;
  value: string;
}
