import { createHash, randomBytes } from 'node:crypto';
import type { Browser } from '@playwright/test';
import { afterAll, beforeAll, vi } from 'vitest';
import { PACKAGE_NAME, wizardAddress } from '../../../plugin/view/formats/addresses.ts';
import type { RunRecord } from '../../../plugin/view/formats/run-record.ts';
import { fieldFor } from '../../../plugin/wizard/field.ts';
import { type FieldKey, SSH_FIELDS, STEPS } from '../../../plugin/wizard/steps.ts';
import { launchBrowser } from '../../../scripts/stand-in/browser.ts';
import { DISCOVERY, Session } from './session.ts';

/** Two of the groups that every console starts with. */
export const GROUPS = { servers: 2, firewalls: 4 } as const;

const RIGHTS = { AR: 'agent_view', AW: 'agent_edit', LW: 'alert_edit', LM: 'alert_management', RR: 'report_view' };
/** The fields that `wizard-step` adds to a step. */
const DRAWN: Record<string, readonly FieldKey[]> = { 'Worker setup': SSH_FIELDS, 'Advanced setup': ['reuse_browser'] };
const USERS = 'index.php?sec=gusuarios&sec2=godmode/users/';

export type Typed = Partial<Record<FieldKey, string | boolean>>;

export interface Transaction {
  id: number;
  name: string;
  alias: string;
  groupId: number;
  record: RunRecord;
}

const md5 = (id: number) => createHash('md5').update(String(id)).digest('hex');

/** Fills in one page of a task's wizard, and presses Complete setup. */
export async function saveStep(session: Session, task: number, page: number, typed: Typed = {}): Promise<void> {
  await session.page.goto(`${wizardAddress(task)}&page=${page}`);
  for (const [key, value] of Object.entries(typed)) {
    const { macro, type } = fieldFor(key as FieldKey);
    const control = session.page.locator(`[name=${macro}]`);
    if (type === 'checkbox') await control.evaluate((box, checked) => Object.assign(box, { checked }), value);
    else if (type === 'select') await control.selectOption(String(value), { force: true });
    else await control.fill(String(value));
  }
  await session.submit('[name=complete_button]');
}

/** The real console, for one test file. What is made through it is deleted afterwards. */
export function useRealConsole() {
  let browser: Browser;
  let admin: Session;
  const tasks: number[] = [];
  const undo: (() => Promise<unknown>)[] = [];
  /** Goes into each name, so that nothing meets what the console already has. */
  const tag = `pw${randomBytes(3).toString('hex')}`;

  const transactions = async (task: number, session = admin): Promise<Transaction[]> => {
    const ids = (await session.api(`list&task=${md5(task)}`)).agents.map(({ id }: Transaction) => id);
    const summaries = ids.length > 0 ? await session.api(`summaries&ids=${ids.join()}`) : [];
    return summaries.map(({ agent }: { agent: Transaction & { modules: { kind: string; value: string }[] } }) => ({
      ...agent,
      record: JSON.parse(agent.modules.find(({ kind }) => kind === 'pw:run')?.value ?? ''),
    }));
  };

  beforeAll(async () => {
    browser = await launchBrowser();
    admin = await Session.logIn(browser);
  });
  afterAll(async () => {
    for (const task of tasks) {
      const agents = await transactions(task);
      await admin.get(`${DISCOVERY}&wiz=tasklist&delete=1&task=${task}`);
      for (const { id } of agents)
        await admin.get(`index.php?sec=gagente&sec2=godmode/agentes/modificar_agente&borrar_agente=${id}`);
    }
    for (const step of undo) await step();
    await browser.close();
  });

  return {
    tag,
    transactions,
    get admin() {
      return admin;
    },

    /** Has a task that was made some other way deleted with the rest. */
    adopt: (task: number) => tasks.push(task),

    /** A new user, logged in, with only these rights on one group. */
    async user(group: number, ...rights: (keyof typeof RIGHTS)[]): Promise<Session> {
      const [name, password] = [`${tag}-${undo.length}`, `Aa1-${randomBytes(12).toString('hex')}`];
      const granted = Object.fromEntries(rights.map((right) => [RIGHTS[right], 1]));
      await admin.post(`${USERS}profile_list`, { create_profile: 1, name, ...granted });
      await admin.page.goto(`${USERS}configure_user&new_user=1`);
      const csrf_code = await admin.page.locator('[name=csrf_code]').last().inputValue();
      const profile =
        (await admin.page.locator('[name=assign_profile] option', { hasText: name }).getAttribute('value')) ?? '';
      const account = { id_user: name, fullname: name, password_new: password, password_confirm: password };
      await admin.post(`${USERS}configure_user`, { create_user: 1, csrf_code, local_user: 1, ...account });
      await admin.post(`${USERS}configure_user`, {
        add_profile: 1,
        id: name,
        assign_profile: profile,
        assign_group: group,
      });
      undo.push(async () => {
        await admin.post(`${USERS}user_list`, { user_del: 1, delete_user: name });
        await admin.post(`${USERS}profile_list`, { delete_profile: 1, id: profile });
      });
      return Session.logIn(browser, name, password);
    },

    /** Makes a task in the wizard, and returns its id. An interval of 0 makes it manual. */
    async task(typed: Typed, { group = GROUPS.servers as number, interval = 300, timeout = 60 } = {}): Promise<number> {
      const start = `${DISCOVERY}&wiz=app&mode=${PACKAGE_NAME}`;
      await admin.page.goto(start);
      const next = await admin.post(`${start}&page=1`, {
        action: 'task_definition_form',
        task_name: `${tag}-${tasks.length}`,
        discovery_server: await admin.page.inputValue('[name=discovery_server]'),
        mode_interval: interval === 0 ? 'manual' : 'defined',
        ...{ group, interval, tiemout: timeout },
      });
      const task = Number(/id_task=(\d+)/.exec(next)?.[1]);
      tasks.push(task);

      const all = { ...(process.env.PANDORA_IMAGE && { docker_image: process.env.PANDORA_IMAGE }), ...typed };
      await admin.get(`${DISCOVERY}&wiz=tasklist&disabled=1&task=${task}`);
      for (const [index, { title, fields }] of STEPS.entries()) {
        const own = Object.entries(all).filter(([key]) =>
          [...fields, ...(DRAWN[title] ?? [])].includes(key as FieldKey),
        );
        if (own.length > 0) await saveStep(admin, task, index + 1, Object.fromEntries(own));
      }
      await admin.get(`${DISCOVERY}&wiz=tasklist&enabled=1&task=${task}`);
      return task;
    },

    force: (task: number) => admin.get(`${DISCOVERY}&wiz=tasklist&force=${task}`),

    /** Waits until `count` of the task's transactions have a run that began after `after`. */
    results: (task: number, { count = 1, after = 0 } = {}): Promise<Transaction[]> =>
      vi.waitFor(
        async () => {
          const fresh = (await transactions(task)).filter(({ record }) => record.began > after);
          if (fresh.length < count) throw new Error(`Task ${task} has ${fresh.length} of ${count} results.`);
          return fresh;
        },
        { timeout: 400_000, interval: 2000 },
      ),
  };
}
