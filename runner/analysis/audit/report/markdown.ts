import { groupBy } from '../../../../docker/common/lists.ts';
import { firstFew } from '../../../../docker/common/words.ts';
import { counted } from '../axes/axis.ts';
import { type Audit, AXIS_TITLES, type Axis, type Category, type Finding, type Framework } from '../result.ts';

const FRAMEWORK_NAMES: Record<Framework, string> = {
  playwright: 'Playwright',
  cypress: 'Cypress',
  webdriverio: 'WebdriverIO',
  'selenium-webdriver': 'Selenium WebDriver',
};
const CATEGORY_NAMES: [Category, string][] = [
  ['testFiles', 'Tests'],
  ['pageObjects', 'Page objects'],
  ['fixtures', 'Fixtures'],
  ['helpers', 'Helpers'],
];
const NOT_EXAMINED = [
  'Application code and unit tests.',
  'The quality of single tests: their assertions, selectors, mocks and magic numbers.',
  'Anything that needs a run, such as which tests are flaky and how long a shard takes. No code ran and no file changed.',
  'Assertions that a page object makes through a helper.',
];
const MAX_ROWS_PER_RULE = 20;
const MAX_CHAINS = 3;

export function toMarkdown(audit: Audit): string {
  const { axes, recommendations, notes } = audit;
  const blocks = [
    ...header(audit),
    '## Summary',
    table(
      ['Axis', 'Score', 'Verdict', 'Top issue'],
      axes.map((axis) => [`§${axis.id} ${AXIS_TITLES[axis.id]}`, text(axis.score), axis.verdict, topIssue(axis)]),
    ),
    ...axes.flatMap(detail),
    '## Recommendations (prioritised)',
    recommendations
      .map((it, index) => `${index + 1}. **§${it.axis} (${it.verdict})** — ${text(it.message)}`)
      .join('\n') || 'None.',
    '## What was not examined',
    list([...NOT_EXAMINED, ...notes]),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function header({
  repository: { name, commit },
  framework,
  frameworkVersion,
  language,
  inventory,
  categories,
}: Audit): string[] {
  const { testFiles, pageObjects, fixtures, helpers } = inventory;
  return [
    `# Test framework architecture audit — ${code(commit ? `${name}@${commit.slice(0, 7)}` : name)}`,
    [
      `**Framework:** ${[FRAMEWORK_NAMES[framework], frameworkVersion].filter(Boolean).join(' ')} (${language})`,
      `**Test files:** ${testFiles}    **POMs:** ${pageObjects}    **Fixtures:** ${fixtures}    **Helpers:** ${helpers}`,
      `**Audit window:** ${commit ? 'the last 90 days of `git log`' : 'none, without a git history'}`,
    ].join('\\\n'),
    table(
      ['Category', 'Files', 'Lines', 'Changed in 90 days'],
      CATEGORY_NAMES.map(([key, label]) => {
        const { files, lines, changedIn90Days } = categories[key];
        return [label, `${files}`, `${lines}`, `${changedIn90Days ?? 'n/a'}`];
      }),
    ),
  ];
}

function topIssue({ findings }: Axis): string {
  const [top] = counted(findings);
  return top ? `${text(top.message)} ${code(`${top.file}:${top.line}`)}` : '';
}

function detail({ id, findings, measures: { unmeasured } }: Axis): string[] {
  const rows = [...groupBy(findings, ({ rule }) => rule)].flatMap(([rule, group]) => {
    const shown = group.slice(0, MAX_ROWS_PER_RULE).map(row);
    const more = group.length - shown.length;
    return more > 0 ? [...shown, [`(${more} more, all in \`--json\`)`, '', rule, '', '']] : shown;
  });
  const blocks = [
    ...findings
      .filter(({ chain }) => chain)
      .slice(0, MAX_CHAINS)
      .map(drawChain),
    ...(rows.length > 0 ? [table(['File', 'Line', 'Rule', 'Finding', 'Recommended fix'], rows)] : []),
    ...(Array.isArray(unmeasured) && unmeasured.length > 0 ? ['Rules that were not measured:', list(unmeasured)] : []),
  ];
  return blocks.length > 0 ? [`## §${id} — ${AXIS_TITLES[id]}`, ...blocks] : [];
}

function row({ file, line, rule, advice, message, fix }: Finding, index: number, group: Finding[]): string[] {
  const advised = advice ? `${rule} (advice)` : rule;
  return [code(file), `${line}`, advised, text(message), fix === group[index - 1]?.fix ? 'Same.' : text(fix)];
}

function drawChain({ chain = [] }: Finding): string {
  const lines = chain.toReversed().map(({ name, file, adds }, depth) => {
    const added = depth > 0 && adds.length > 0 ? ` adds ${firstFew(adds)}` : '';
    return oneLine(`${depth > 0 ? `${'  '.repeat(depth)}↑ ` : ''}${name} (${file})${added}`);
  });
  return ['```text', ...lines, '```'].join('\n');
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function list(items: string[]): string {
  return items.map((item) => `- ${text(item)}`).join('\n');
}

/** Names come from the audited files, so they must not be able to break a table, add markup or drive a terminal. */
function text(value: string): string {
  return oneLine(value).replace(/[\\|<*`]|\](?=\()/g, '\\$&');
}

function code(value: string): string {
  return `\`${oneLine(value).replaceAll('`', "'").replaceAll('|', '\\|')}\``;
}

function oneLine(value: string): string {
  return value.replace(/\p{Cc}/gu, ' ');
}
