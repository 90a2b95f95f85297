<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** Finds transactions. Every way in passes the user's rights, so whoever holds an `Agent` may read it. */
final class Agents
{
    private const MAX_VALUE_LENGTH = 8000;

    /** What the list needs of a record, to tell its state and to search, filter and group by. */
    private const LISTED_KEYS = [
        'v', 'at', 'verdict', 'ms', 'since', 'until', 'other', 'task', 'interval', 'hours', 'tags', 'culprit',
        'changed', 'began',
    ];
    private const LISTED_ERROR_LENGTH = 400;

    /**
     * Every transaction, or a task's, with only the three modules that decide its state.
     *
     * @return list<Agent>
     */
    public static function listed(string $taskMd5): array
    {
        $where = 'm.nombre IN (?, ?, ?)';
        $values = array_map([Console::class, 'stored'], ['Run record', 'Global status', 'Runner status']);
        if ($taskMd5 !== '') {
            $where .= ' AND a.id_agente IN (SELECT rm.id_agente
                FROM tagente_modulo rm JOIN tagente_estado re USING (id_agente_modulo)
                WHERE rm.nombre = ? AND INSTR(re.datos, ?))';
            array_push($values, Console::stored('Run record'), "\"task\":\"$taskMd5\"");
        }
        $agents = self::where($where, $values, 'LEFT(e.datos, ' . self::MAX_VALUE_LENGTH . ') AS value');
        foreach ($agents as $agent) {
            $agent->modules = array_map([self::class, 'withoutDetails'], $agent->modules);
        }
        return $agents;
    }

    /**
     * @param list<int> $ids
     * @return list<Agent>
     */
    public static function withIds(array $ids): array
    {
        return self::where('a.id_agente IN ' . Database::ids($ids), [], self::details());
    }

    public static function named(string $name): Agent
    {
        return self::where('a.nombre = ?', [Console::stored($name)], self::details())[0] ?? throw new Refusal(
            'There is no such transaction among those that you may see. A new one appears after its first run.',
            404,
        );
    }

    /**
     * @param array<string, mixed> $module
     * @return array<string, mixed>
     */
    private static function withoutDetails(array $module): array
    {
        $record = $module['kind'] === Agent::RECORD ? json_decode($module['value'], true) : null;
        if (!is_array($record)) {
            return $module;
        }
        $brief = array_intersect_key($record, array_flip(self::LISTED_KEYS)) + ['phases' => []];
        if (is_string($record['error'] ?? null)) {
            $brief['error'] = substr($record['error'], 0, self::LISTED_ERROR_LENGTH);
        }
        return ['value' => json_encode($brief, JSON_INVALID_UTF8_IGNORE) ?: ''] + $module;
    }

    private static function details(): string
    {
        $value = "IF(e.datos LIKE 'data:image%', '', LEFT(e.datos, " . self::MAX_VALUE_LENGTH . '))';
        return "$value AS value, m.nombre AS name, m.descripcion AS description, m.unit";
    }

    /**
     * @param list<int|string> $values
     * @return list<Agent>
     */
    private static function where(string $where, array $values, string $columns): array
    {
        [$marker, $visible] = [self::markerColumn(), Rights::moduleCondition()];
        $rows = Database::rows(
            "SELECT a.id_agente, a.nombre, a.alias, a.id_grupo, g.nombre AS group_name, a.intervalo,
                a.disabled OR m.disabled AS disabled, m.id_agente_modulo, $marker AS marker,
                e.estado, e.utimestamp, e.last_status_change, $columns
            FROM tagente_modulo m
                JOIN tagente a ON a.id_agente = m.id_agente
                JOIN tagente_estado e ON e.id_agente_modulo = m.id_agente_modulo
                JOIN tgrupo g ON g.id_grupo = a.id_grupo
            WHERE $where AND m.delete_pending = 0 AND $visible",
            $values,
        );
        $agents = [];
        foreach ($rows as $row) {
            if (preg_match('/extra_data: ((?:wux|pw):[a-z_]+)(?::([0-9]+):)?/', $row['marker'] ?? '', $match) !== 1) {
                continue;
            }
            $agent = $agents[$row['id_agente']] ??= self::agentIn($row);
            $agent->modules[] = self::moduleIn($row, $match[1], (int) ($match[2] ?? 0));
            if ($row['disabled'] && in_array($match[1], [Agent::RECORD, Agent::STATUS], true)) {
                $agent->disabled = true;
            }
        }
        $isShown = static fn (Agent $agent): bool => $agent->isTransaction() && Rights::mayRead($agent);
        return array_values(array_filter($agents, $isShown));
    }

    /**
     * Version 776 has no column for a module's marker, and files it with the other keys that it does not know. After an
     * upgrade it stays there until the module next gets a value.
     */
    private static function markerColumn(): string
    {
        $hasColumn = Database::rows("SHOW COLUMNS FROM tagente_modulo LIKE 'extra_data'") !== [];
        return $hasColumn ? "CONCAT_WS(' ', 'extra_data:', m.extra_data, m.extended_info)" : 'm.extended_info';
    }

    /** @param array<string, mixed> $row */
    private static function agentIn(array $row): Agent
    {
        return new Agent(
            id: $row['id_agente'],
            name: Console::plain($row['nombre']),
            alias: Console::plain($row['alias']),
            groupId: $row['id_grupo'],
            group: Console::plain($row['group_name']),
            interval: $row['intervalo'],
            disabled: false,
        );
    }

    /**
     * @param array<string, mixed> $row
     * @return array<string, mixed>
     */
    private static function moduleIn(array $row, string $kind, int $index): array
    {
        $module = [
            'id' => $row['id_agente_modulo'],
            'kind' => $kind,
            'value' => $row['value'] ?? '',
            'status' => $row['estado'],
            'at' => $row['utimestamp'] * 1000,
            'changed' => $row['last_status_change'] * 1000,
        ];
        return !isset($row['name']) ? $module : $module + [
            'index' => $index,
            'name' => Console::plain($row['name']),
            // The console shows a description as HTML after decoding it, so the runner encodes it twice.
            'description' => Console::plain(Console::plain($row['description'])),
            'unit' => Console::plain($row['unit']),
        ];
    }
}
