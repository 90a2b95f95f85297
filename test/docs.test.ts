import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { SETTINGS, type Setting } from '../plugin/task/settings.ts';
import { ROOT } from '../scripts/project.ts';

const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

function referenceRow([key, setting]: [string, Setting]) {
  const flag = `${setting.default ? 'on' : 'off'}${setting.tickedInWizard ? '; on in the wizard' : ''}`;
  const choices = 'choices' in setting ? ` One of ${setting.choices.join(', ')}.` : '';
  const range = 'range' in setting ? ` From ${setting.range.join(' to ')}.` : '';
  return [
    key,
    setting.macro,
    setting.type === 'flag' ? flag : `${String(setting.default) || 'empty'}`,
    setting.help + choices + range,
  ];
}

test('the reference lists every setting as the table has it', () => {
  const [, section = ''] = read('docs/reference.md').split(/^## (?:Settings|Agents)$/m);
  const rows = section.split('\n').filter((line) => line.startsWith('| `'));
  const cells = rows.map((row) =>
    row
      .replaceAll('`', '')
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
  expect(cells).toEqual(Object.entries(SETTINGS).map(referenceRow));
});

test('every link between pages leads somewhere, and the README leads to every page', () => {
  const linksOf = (page: string) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, path = '']) => join(dirname(page), path));
  expect(PAGES.flatMap(linksOf).filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(PAGES.slice(1)));
});

test('every link to a section names a heading of its page', () => {
  const anchorsOf = (page: string) =>
    [...read(page).matchAll(/^#+ (.+)$/gm)].map(([, heading = '']) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = ['CHANGELOG.md', ...PAGES].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)\)/g)]
      .filter(([, path, anchor = '']) => !anchorsOf(path ? join(dirname(page), path) : page).includes(anchor))
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
