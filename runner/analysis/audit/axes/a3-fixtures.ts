import { sumOf } from '../../../../docker/common/lists.ts';
import { plural } from '../../../../docker/common/words.ts';
import { filesOf, type Inventory } from '../inventory/inventory.ts';
import type { Axis, Finding, Place } from '../result.ts';

const MAX_GLOBAL_FIXTURES = 3;
const MAX_CODE_LINES = 300;

export function fixtureAxis(inventory: Inventory): Axis {
  const globals = globalFixtures(inventory);
  const tooMany = (globals.length > MAX_GLOBAL_FIXTURES ? globals : []).map(
    ({ file, line, name }): Finding => ({
      rule: 'global-fixture',
      file,
      line,
      message: `${name} is one of ${globals.length} fixtures that every test depends on unasked.`,
      fix: 'Make it a fixture that the tests which need it ask for.',
    }),
  );
  const tooLong = filesOf(inventory, 'fixture')
    .filter(({ lines, dataLines }) => lines - dataLines > MAX_CODE_LINES)
    .map(
      ({ path, lines, dataLines }): Finding => ({
        rule: 'large-fixture-file',
        file: path,
        line: 1,
        message: `The fixture file has ${lines - dataLines} lines of code.`,
        fix: `Split it by concern into files of at most ${MAX_CODE_LINES} lines.`,
      }),
    );
  const fixtures = inventory.files.flatMap((file) => file.fixtures);
  const hooks = (kind: 'perTest' | 'perDescribe'): number => sumOf(inventory.files, (it) => it.setUps[kind]);
  const problems = [tooMany, tooLong].filter((findings) => findings.length > 0).length;
  return {
    id: 'A3',
    verdict: problems === 2 ? 'FAIL' : problems === 1 ? 'WARN' : 'PASS',
    score: `${globals.length} global, ${plural(tooLong.length, 'file')} over ${MAX_CODE_LINES} lines`,
    measures: {
      perTest: hooks('perTest') + fixtures.filter(({ scope }) => scope === 'test').length,
      perDescribe: hooks('perDescribe'),
      perWorker: fixtures.filter(({ scope, auto }) => scope === 'worker' && !auto).length,
      global: globals.length,
      largeFiles: tooLong.length,
    },
    findings: [...tooMany, ...tooLong],
  };
}

/** Each `globalSetup` script and each automatic worker fixture. */
export function globalFixtures({ runs, files }: Inventory): (Place & { name: string })[] {
  const setups = runs
    .flatMap(({ globalSetups }) => globalSetups)
    .map(({ file, line, script }) => ({ file, line, name: `globalSetup ${script ?? `at ${file}:${line}`}` }));
  const automatic = files.flatMap(({ path, fixtures }) =>
    fixtures
      .filter(({ scope, auto }) => scope === 'worker' && auto)
      .map(({ name, line }) => ({ file: path, line, name })),
  );
  return [...new Map(setups.map((setup) => [setup.name, setup])).values(), ...automatic];
}
