import { type Sql, tuple } from './database.ts';

/** One entry of a Discovery task's `monitoring_data`. */
export interface AgentData {
  agent_data: { agent_name: string; agent_alias: string; interval: number; id_group?: number };
  module_data: ModuleData[];
}

export interface ModuleData {
  name: string;
  type: string;
  data: string | number;
  extra_data: string;
  description?: string;
  unit?: string;
  status?: string;
}

/** An agent's data, and when it reaches the server, in epoch milliseconds. */
export interface Delivery extends AgentData {
  at: number;
}

interface ModuleState {
  id: number;
  value?: string;
  storedAt: number;
  status?: number;
  changedAt: number;
}

const DAY_SECONDS = 86_400;
const STATUSES: Record<string, number> = { NORMAL: 0, CRITICAL: 1, WARNING: 2 };

/** Stores agents as Pandora's server does: names as entities, and a value only if it is new or a day old. */
export function dataServer(sql: Sql): (deliveries: readonly Delivery[]) => Promise<void> {
  const agentIds = new Map<string, number>();
  const modules = new Map<string, ModuleState>();

  return async (deliveries) => {
    const latest = new Map<string, string>();
    const history = { tagente_datos: [] as string[], tagente_datos_string: [] as string[] };
    for (const { agent_data: agent, module_data, at: atMs } of deliveries) {
      const at = Math.floor(atMs / 1000);
      const agentId = agentIds.get(agent.agent_name) ?? agentIds.size + 1;
      agentIds.set(agent.agent_name, agentId);
      const row = tuple(
        agentId,
        stored(agent.agent_name),
        stored(agent.agent_alias),
        agent.id_group ?? 13,
        agent.interval,
        0,
        '',
      );
      latest.set(agent.agent_name, `INSERT IGNORE INTO tagente VALUES ${row};`);

      for (const { name, type, data, extra_data, description = '', unit = '', status: forced = '' } of module_data) {
        const key = `${agentId} ${name}`;
        const module = modules.get(key) ?? { id: modules.size + 1, storedAt: 0, changedAt: 0 };
        modules.set(key, module);
        const status = STATUSES[forced] ?? Number(type === 'generic_proc' && data === 0);
        if (status !== module.status) Object.assign(module, { status, changedAt: at });
        if (String(data) !== module.value || at - module.storedAt > DAY_SECONDS || type.startsWith('async')) {
          history[type.endsWith('string') ? 'tagente_datos_string' : 'tagente_datos'].push(tuple(module.id, data, at));
          Object.assign(module, { value: String(data), storedAt: at });
        }
        const definition = tuple(
          module.id,
          agentId,
          stored(name),
          description,
          `extra_data: ${extra_data}<br/>`,
          unit,
          0,
          0,
        );
        const state = tuple(module.id, module.id, data, status, at, module.changedAt);
        latest.set(key, `REPLACE tagente_modulo VALUES ${definition}; REPLACE tagente_estado VALUES ${state};`);
      }
    }
    const inserts = Object.entries(history).map(([table, rows]) => rows[0] && `INSERT ${table} VALUES ${rows};`);
    await sql(['BEGIN;', ...latest.values(), ...inserts, 'COMMIT;'].join('\n'));
  };
}

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#039;',
  ' ': '&#x20;',
  '(': '&#40;',
  ')': '&#41;',
};

/** The same as the stand-in's `io_safe_input`. */
export function stored(name: string): string {
  return name.replace(/./g, (character) => ENTITIES[character] ?? character);
}
