import { json } from 'node:stream/consumers';
import { EXIT, type ExitCode } from '../exit-code.ts';
import { print } from '../print.ts';
import { type FormRequest, taskForm } from '../wizard/task-form.ts';

/** The console's PHP runs this to show or store a task, with JSON on stdin and stdout. */
export async function run(): Promise<ExitCode> {
  print(JSON.stringify(taskForm((await json(process.stdin)) as FormRequest)));
  return EXIT.ok;
}
