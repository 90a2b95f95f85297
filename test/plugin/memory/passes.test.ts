import { expect, test } from 'vitest';
import { conditionsOf, stillHolds } from '../../../plugin/memory/passes.ts';
import { writeTree } from '../../support/files.ts';
import { taskOn } from '../../support/task-on.ts';

const FILES = {
  'playwright.config.ts': 'export default {};',
  'staging.config.ts': 'export default {};',
  'cart.spec.ts': `import './shop.ts';`,
  'search.spec.ts': '',
  'shop.ts': '',
  'invoice.pdf': '',
  'yarn.lock': '',
};
const CART = { identity: 'cart.spec.ts > pays', title: '' };

async function conditions(files: Record<string, string>, settings: object) {
  const { task, plan } = await taskOn(writeTree(files), { variables: 'USER=ana', ...settings });
  return conditionsOf(task, plan);
}

const { 'invoice.pdf': _, ...withoutFixture } = FILES;

test.each<[string, Record<string, string>, object, [test: boolean, loading: boolean]]>([
  ['other settings', FILES, { debug: 1, retries: 2, global_timeout: 9 }, [true, true]],
  ['another variable, and a new value', FILES, { variables: 'USER=bea\nSHOP=x' }, [true, true]],
  ['more memory', FILES, { memory_limit_mb: 4096 }, [true, true]],
  ['a new README', { ...FILES, 'README.md': 'Tests' }, {}, [true, true]],
  ['an edit of another test file', { ...FILES, 'search.spec.ts': '// edited' }, {}, [true, false]],
  ['an edit of its own file', { ...FILES, 'cart.spec.ts': '// edited' }, {}, [false, false]],
  ['an edit of a helper', { ...FILES, 'shop.ts': '// edited' }, {}, [false, false]],
  ['a dependency that yarn has bumped', { ...FILES, 'yarn.lock': '# bumped' }, {}, [false, false]],
  ['a fixture that is gone', withoutFixture, {}, [false, false]],
  ['a variable that is gone', FILES, { variables: '' }, [false, false]],
  ['less memory', FILES, { memory_limit_mb: 512 }, [false, false]],
  ['another config file', FILES, { project_config: 'staging.config.ts' }, [false, false]],
  ['a choice of other projects', FILES, { project_names: 'smoke' }, [true, false]],
  ['a choice of other files', FILES, { project_files: 'cart.spec.ts' }, [true, false]],
  ['another image', FILES, { docker_image: 'other:1' }, [false, false]],
])('whether a pass still counts after %s', async (_, files, settings, expected) => {
  const [then, now] = [await conditions(FILES, {}), await conditions(files, settings)];
  expect([stillHolds(then(CART), now(CART)), stillHolds(then(), now())]).toEqual(expected);
});
