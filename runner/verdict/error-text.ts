import type { Location, ReportedError } from '../../docker/protocol/failure.ts';
import { cut, MAX_ERROR_BYTES, printable, type Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { PASTED_TEST } from '../plan/plan.ts';

/** Errors as an operator reads them: what was expected and received, and where. `lead` is masked already. */
export function errorText(errors: readonly ReportedError[], redactor: Redactor, lead = ''): string {
  const described = [...new Set(errors.map((error) => describe(error, redactor)))];
  return cut(lead + described.join('\n'), MAX_ERROR_BYTES);
}

/** As in ` (line 4)`, or nothing. */
export function placeOf(location: Location | undefined, redactor: Redactor): string {
  if (!location || !(location.line > 0)) return '';
  const { file, line } = location;
  return ` (${file === PASTED_TEST ? '' : `${redactor.line(file, 400)}, `}line ${line})`;
}

function describe({ message, location }: ReportedError, redactor: Redactor): string {
  const text = redactor.text(printable(message).trimEnd()) || 'An error with no message';
  const [first = '', ...rest] = text.split('\n');
  // The place goes before the details, so that a cut cannot lose it.
  return [cut(first, MAX_ERROR_BYTES - 500) + placeOf(location, redactor), ...rest].join('\n');
}
