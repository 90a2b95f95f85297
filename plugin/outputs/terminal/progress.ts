import type { Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import type { Observer } from '../../../runner/harvest/observations.ts';
import { print } from '../../print.ts';
import type { Style } from './style.ts';

/** Prints each test as it begins and each phase as it ends. */
export function progress(redactor: Redactor, style: Style): Observer {
  let current: string | undefined;
  return (frame, journal, location) => {
    const at = location ? `[${location}] ` : '';
    if (frame.type === 'plan')
      print(style.dim(`${at}Playwright ${redactor.line(frame.playwright)}, ${frame.total} to run\n`));
    if (frame.type !== 'begin' && frame.type !== 'step') return;
    if (frame.type === 'step' && (frame.step.depth > 0 || frame.step.duration < 0)) return;

    // Tests that run side by side take turns, so the title is repeated whenever the output turns to another test.
    const test = journal.tests.get(frame.id);
    if (test && (frame.type === 'begin' || current !== at + frame.id)) {
      const attempt = test.attempts.length > 1 ? ` (attempt ${test.attempts.length})` : '';
      print(`${at}${redactor.line(test.planned.titles.join(' > '), 200)}${attempt}\n`);
    }
    current = at + frame.id;
    if (frame.type === 'step') {
      const { title, error, skipped, duration } = frame.step;
      const mark = error ? style.bad('✗') : skipped ? style.dim('-') : style.good('✓');
      print(`  ${mark} ${redactor.line(title, 200)} ${style.dim(`${(duration / 1000).toFixed(2)} s`)}\n`);
    }
  };
}
