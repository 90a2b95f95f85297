<?php

declare(strict_types=1);

namespace PandoraPlaywright;

/** Pandora's scheduled downtimes. One applies to a transaction if it covers `Global status`, as in Pandora's SLA. */
final class Downtimes
{
    private const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
    private const KEPT_DAYS = 400;

    /** Each downtime `d` with the agent `m.id_agente` that it applies to. It takes the status module's name. */
    private const APPLYING = 'tplanned_downtime d JOIN (
            SELECT id_downtime, id_agent, NULL AS id_module FROM tplanned_downtime_agents WHERE all_modules = 1
            UNION SELECT id_downtime, id_agent, id_agent_module FROM tplanned_downtime_modules
        ) target ON target.id_downtime = d.id
        JOIN tagente_modulo m ON m.id_agente = target.id_agent AND m.nombre = ?
            AND m.id_agente_modulo = COALESCE(target.id_module, m.id_agente_modulo)';

    /** Pandora purges a one-off downtime along with its numbers, so a copy is kept for as long as availability is. */
    public static function note(): void
    {
        Database::change('CREATE TABLE IF NOT EXISTS tplaywright_downtime (
            id_agent INT UNSIGNED, id_downtime INT, name VARCHAR(100), date_from BIGINT, date_to BIGINT,
            PRIMARY KEY (id_agent, id_downtime, date_from)) DEFAULT CHARSET=utf8mb4');
        // One that is gone before its time was deleted by someone, and no longer counts.
        Database::change(
            'DELETE kept FROM tplaywright_downtime kept LEFT JOIN tplanned_downtime d ON d.id = kept.id_downtime
            WHERE kept.date_to < ? OR IF(d.id IS NULL, kept.date_to >= ?, d.date_from <> kept.date_from)',
            [time() - self::KEPT_DAYS * 86_400, self::purgedBefore()],
        );
        Database::change(
            'INSERT INTO tplaywright_downtime
            SELECT m.id_agente, d.id, d.name, d.date_from, d.date_to FROM ' . self::APPLYING . "
            WHERE d.type_execution = 'once' ON DUPLICATE KEY UPDATE name = d.name, date_to = d.date_to",
            [Console::stored('Global status')],
        );
    }

    /**
     * Gives each agent those that may reach past `$from`, in epoch seconds.
     *
     * @param array<int, Agent> $agents By id.
     */
    public static function addTo(array $agents, int $from): void
    {
        $ids = Database::ids(array_keys($agents));
        $present = Database::rows(
            'SELECT DISTINCT d.*, m.id_agente AS id_agent FROM ' . self::APPLYING . "
            WHERE m.id_agente IN $ids AND (d.type_execution <> 'once' OR d.date_to > ?)",
            [Console::stored('Global status'), $from],
        );
        $purged = Database::rows(
            "SELECT *, 'once' AS type_execution FROM tplaywright_downtime
            WHERE id_agent IN $ids AND date_to > ? AND date_to < ?
                AND id_downtime NOT IN (SELECT id FROM tplanned_downtime)",
            [$from, self::purgedBefore()],
        );
        foreach ([...$present, ...$purged] as $row) {
            $agents[$row['id_agent']]->downtimes[] = ['name' => Console::plain($row['name'])] + self::schedule($row);
        }
    }

    private static function purgedBefore(): int
    {
        return time() - ((int) Console::setting('days_purge') ?: self::KEPT_DAYS) * 86_400;
    }

    /**
     * @param array<string, mixed> $row
     * @return array<string, mixed>
     */
    private static function schedule(array $row): array
    {
        if ($row['type_execution'] === 'once') {
            return ['kind' => 'once', 'from' => $row['date_from'] * 1000, 'to' => $row['date_to'] * 1000];
        }
        $isCron = $row['type_execution'] === 'cron';
        $times = $isCron ? 'cron_interval' : 'periodically_time';
        return [
            'kind' => $isCron ? 'cron' : $row['type_periodicity'],
            'start' => Console::plain($row["{$times}_from"]),
            'stop' => Console::plain($row["{$times}_to"]),
            'zone' => Console::plain(Console::setting('timezone')) ?: 'UTC',
            'weekdays' => array_keys(array_filter(self::WEEKDAYS, static fn (string $day): bool => (bool) $row[$day])),
            'days' => [$row['periodically_day_from'], $row['periodically_day_to']],
        ];
    }
}
