import { plural } from '../../../../docker/common/words.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Axis, Finding } from '../result.ts';
import { notApplicable } from './axis.ts';
import { type Measurement, measureRule } from './documented-rules.ts';

const OBLIGATION = /\b(always|never|must|should|shall|mandatory|required|prefer|avoid|only|use|no|don['’]t|do not)\b/i;
const LIST_MARKER = /^\s*([-*+]|\d+[.)])\s+/;
const MAX_RULES = 200;
const MAX_RULE_LENGTH = 300;

export function conventionAxis(inventory: Inventory): Axis {
  if (!inventory.conventions) return notApplicable('A7', 'no docs/test-conventions.md');
  const { file, text } = inventory.conventions;
  const measured = new Map<string, Measurement & { line: number }>();
  const unmeasured: { line: number; sentence: string }[] = [];
  for (const { line, sentence } of rulesIn(text).slice(0, MAX_RULES)) {
    const measurement = measureRule(sentence, inventory);
    if (!measurement) unmeasured.push({ line, sentence });
    else if (!measured.has(measurement.rule)) measured.set(measurement.rule, { ...measurement, line });
  }
  const drifted = [...measured.values()].filter((it) => it.drifted);
  const findings = drifted.map(
    ({ rule, line, measured: found, example }): Finding => ({
      rule: 'convention-drift',
      file,
      line,
      message: `The documented rule "${rule}" has drifted: ${found}.`,
      fix: `Bring the code in line${example ? `, starting at ${example.file}:${example.line}` : ''}, or change the rule.`,
    }),
  );
  const verdict = drifted.length === 0 ? 'PASS' : drifted.length < measured.size ? 'WARN' : 'FAIL';
  return {
    id: 'A7',
    verdict: measured.size === 0 ? 'n/a' : verdict,
    score:
      measured.size === 0 ? 'no rule can be measured' : `${drifted.length} of ${plural(measured.size, 'rule')} drifted`,
    measures: {
      measured: measured.size,
      drifted: drifted.length,
      unmeasured: unmeasured.map(({ line, sentence }) => `${file}:${line}: ${sentence}`),
    },
    findings,
  };
}

/** List items, and sentences that state an obligation, outside headings and code blocks. */
function rulesIn(markdown: string): { line: number; sentence: string }[] {
  const blocks: { line: number; text: string; isItem: boolean }[] = [];
  let inCode = false;
  let continues = false;
  for (const [index, text] of markdown.split(/\r?\n/).entries()) {
    const isFence = /^\s*(```|~~~)/.test(text);
    if (isFence) inCode = !inCode;
    const isProse = !inCode && !isFence && text.trim() !== '' && !text.startsWith('#');
    const isItem = LIST_MARKER.test(text);
    const last = blocks.at(-1);
    if (isProse && continues && !isItem && last && !/[.!]$/.test(last.text)) last.text += ` ${text.trim()}`;
    else if (isProse) blocks.push({ line: index + 1, text: text.replace(LIST_MARKER, '').trim(), isItem });
    continues = isProse;
  }
  return blocks.flatMap(({ line, text, isItem }) =>
    text
      .split(/(?<=[.!])\s+(?=[A-Z])/)
      .filter((sentence, index) => (isItem && index === 0) || OBLIGATION.test(sentence))
      .map((sentence) => ({ line, sentence: sentence.slice(0, MAX_RULE_LENGTH) })),
  );
}
